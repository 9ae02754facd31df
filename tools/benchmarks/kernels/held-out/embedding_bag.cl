/* SPDX-License-Identifier: GPL-2.0 */
/* Sums the embedding rows that each bag of token ids names. */
__kernel void embedding_bag(__global const float *table, __global const int *ids, __global const int *lengths,
                            __global float *out, int dim, int max_length)
{
    int d = get_global_id(0), bag = get_global_id(1);
    float sum = 0.0f;
    for (int i = 0; i < lengths[bag]; i++)
        sum += table[(long)ids[bag * max_length + i] * dim + d];
    out[bag * dim + d] = sum;
}
