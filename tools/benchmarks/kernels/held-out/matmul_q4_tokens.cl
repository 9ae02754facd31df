/* SPDX-License-Identifier: GPL-2.0 */
/* Prompt-phase product with eight 4-bit weights a word, grouped scales and zero points; TOKENS rows a work-item. */
#define GROUP 128
__kernel void matmul_q4_tokens(__global const half *x, __global const uint *packed, __global const float2 *scale_zero,
                               __global half *y, int n, int k)
{
    const int col = get_global_id(0), first = get_global_id(1) * TOKENS;
    const uint8 shifts = (uint8)(0, 4, 8, 12, 16, 20, 24, 28);
    float acc[TOKENS] = {0.0f};

    for (int g = 0; g < k / GROUP; g++) {
        const float2 sz = scale_zero[g * n + col];
        for (int i = g * GROUP / 8; i < (g + 1) * GROUP / 8; i++) {
            float8 w = convert_float8(((uint8)(packed[i * n + col]) >> shifts) & 15u) * sz.x - sz.y;
#pragma unroll
            for (int t = 0; t < TOKENS; t++) {
                float8 v = vload_half8((first + t) * (k / 8) + i, x);
                acc[t] += dot(v.lo, w.lo) + dot(v.hi, w.hi);
            }
        }
    }
    for (int t = 0; t < TOKENS; t++)
        vstore_half(acc[t], (first + t) * n + col, y);
}
