/* SPDX-License-Identifier: GPL-2.0 */
/* Matrix times vectors with 4-bit weights, in blocks of 32 that share a half-precision scale. */
__kernel void gemv_q4(__global const uchar *nibbles, __global const half *scales, __global const float *x,
                      __global float *y, int rows, int blocks)
{
    __local float partial[WG];
    int t = get_local_id(0), row = get_group_id(0), token = get_group_id(1);
    float acc = 0.0f;

    for (int b = t; b < blocks; b += WG) {
        __global const uchar *q = nibbles + (row * blocks + b) * 16;
        __global const float *v = x + (token * blocks + b) * 32;
        float s = 0.0f;
#pragma unroll
        for (int j = 0; j < 4; j++) {
            int4 packed = convert_int4(vload4(j, q));
            s += dot(convert_float4((packed & 15) - 8), vload4(j, v));
            s += dot(convert_float4((packed >> 4) - 8), vload4(j + 4, v));
        }
        acc += s * vload_half(row * blocks + b, scales);
    }
    partial[t] = acc;
    for (int s = WG / 2; s > 0; s >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < s)
            partial[t] += partial[t + s];
    }
    if (t == 0)
        y[token * rows + row] = partial[0];
}
