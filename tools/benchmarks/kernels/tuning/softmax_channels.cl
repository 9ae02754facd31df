/* SPDX-License-Identifier: GPL-2.0 */
/* Softmax over one axis of a tensor, in three passes by a single work-item; inner is that axis's stride. */
__kernel void softmax_channels(__global const float *in, __global float *out, int count, int classes, int inner)
{
    int id = get_global_id(0);
    if (id >= count)
        return;
    int base = id / inner * classes * inner + id % inner;
    float top = -FLT_MAX, sum = 0.0f;
    for (int c = 0; c < classes; c++)
        top = max(top, in[base + c * inner]);
    for (int c = 0; c < classes; c++)
        sum += exp(in[base + c * inner] - top);
    for (int c = 0; c < classes; c++)
        out[base + c * inner] = exp(in[base + c * inner] - top) / sum;
}
