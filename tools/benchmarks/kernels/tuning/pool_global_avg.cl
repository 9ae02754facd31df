/* SPDX-License-Identifier: GPL-2.0 */
/* Global average pooling in NCHW: each work-item averages one whole plane. */
__kernel void pool_global_avg(__global const float *in, __global float *out, int planes, int area)
{
    int p = get_global_id(0);
    if (p >= planes)
        return;
    float sum = 0;
    for (int i = 0; i < area; ++i)
        sum += in[p * area + i];
    out[p] = sum / (float)area;
}
