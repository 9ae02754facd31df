/* SPDX-License-Identifier: GPL-2.0 */
/* Attention of one new token over a half-precision key/value cache, one work-group a head. */
#define DIM 128
__kernel void attention_decode(__global const float *q, __global const half *keys, __global const half *values,
                               __global float *out, __local float *score, int length, float scale)
{
    __local float query[DIM], part[DIM];
    int t = get_local_id(0), head = get_group_id(0);
    keys += (size_t)head * length * DIM;
    values += (size_t)head * length * DIM;

    query[t] = q[head * DIM + t] * scale;
    barrier(CLK_LOCAL_MEM_FENCE);
    float top = -INFINITY;
    for (int p = t; p < length; p += DIM) {
        float s = 0.0f;
        for (int d = 0; d < DIM / 4; d++)
            s += dot(vload4(d, query), vload_half4(d, keys + p * DIM));
        score[p] = s;
        top = fmax(top, s);
    }
    part[t] = top;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = DIM / 2; s; s /= 2) {
        if (t < s)
            part[t] = fmax(part[t], part[t + s]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int p = t; p < length; p += DIM)
        score[p] = exp(score[p] - part[0]);
    barrier(CLK_LOCAL_MEM_FENCE);
    float acc = 0.0f, total = 0.0f;
    for (int p = 0; p < length; p++) {
        total += score[p];
        acc += score[p] * vload_half(p * DIM + t, values);
    }
    out[head * DIM + t] = acc / total;
}
