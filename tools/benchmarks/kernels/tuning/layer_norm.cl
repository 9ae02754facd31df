/* SPDX-License-Identifier: GPL-2.0 */
/* Layer normalisation of each row, with a learnt scale and shift. */
float group_sum(float v, __local float *tmp)
{
    int t = get_local_id(0);
    tmp[t] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
        if (t < s)
            tmp[t] += tmp[t + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    v = tmp[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return v;
}

__kernel void layer_norm(__global const float *x, __global const float *gamma, __global const float *beta,
                         __global float *y, __local float *tmp, int width, float eps)
{
    int t = get_local_id(0), step = get_local_size(0);
    x += get_group_id(0) * width;
    y += get_group_id(0) * width;
    float s = 0.0f;
    for (int i = t; i < width; i += step)
        s += x[i];
    float mean = group_sum(s, tmp) / width;
    s = 0.0f;
    for (int i = t; i < width; i += step)
        s += (x[i] - mean) * (x[i] - mean);
    float inv = 1.0f / sqrt(group_sum(s, tmp) / width + eps);
    for (int i = t; i < width; i += step)
        y[i] = (x[i] - mean) * inv * gamma[i] + beta[i];
}
