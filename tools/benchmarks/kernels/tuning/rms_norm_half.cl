/* SPDX-License-Identifier: GPL-2.0 */
/* Adds a residual and applies RMS normalisation to each row, with half-precision storage. */
#define PER_ITEM (WIDTH / 4 / WG)
__kernel void rms_norm_half(__global const half *x, __global const half *residual, __global const half *weight,
                            __global half *y, float eps)
{
    __local float squares[WG];
    const uint t = get_local_id(0), base = get_group_id(0) * (WIDTH / 4);
    float4 v[PER_ITEM];
    float ss = 0.0f;

    for (int i = 0; i < PER_ITEM; i++) {
        v[i] = vload_half4(base + i * WG + t, x) + vload_half4(base + i * WG + t, residual);
        ss += dot(v[i], v[i]);
    }
    squares[t] = ss;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint s = WG / 2; s > 0; s >>= 1) {
        if (t < s)
            squares[t] += squares[t + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const float inv = rsqrt(squares[0] / WIDTH + eps);
    for (int i = 0; i < PER_ITEM; i++)
        vstore_half4(v[i] * inv * vload_half4(i * WG + t, weight), base + i * WG + t, y);
}
