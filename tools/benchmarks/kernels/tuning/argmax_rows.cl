/* SPDX-License-Identifier: GPL-2.0 */
/* Index of the largest logit of each row, one work-group a row. */
__kernel void argmax_rows(__global const float *logits, __global int *token, int vocab)
{
    __local float best_value[WG];
    __local int best_index[WG];
    const int t = get_local_id(0);
    __global const float *row = logits + get_group_id(0) * vocab;
    float value = -INFINITY;
    int index = 0;

    for (int i = t; i < vocab; i += WG) {
        if (row[i] > value) {
            value = row[i];
            index = i;
        }
    }
    best_value[t] = value;
    best_index[t] = index;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = WG / 2; s > 0; s >>= 1) {
        if (t < s && best_value[t + s] > best_value[t]) {
            best_value[t] = best_value[t + s];
            best_index[t] = best_index[t + s];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        token[get_group_id(0)] = best_index[0];
}
