/* SPDX-License-Identifier: GPL-2.0 */
/* Code that each warp runs `rounds` times from top to bottom: 64 multiply-adds for each of BLOCKS. */
#define FOUR a = a * k + b; b = b * k + c; c = c * k + d; d = d * k + a;
#define X4(code) code code code code
#define B1 X4(X4(FOUR))
#define B4 X4(B1)
#define B16 X4(B4)
#define B64 X4(B16)
#define B256 X4(B64)
kernel void straight(global float *out, float k, int rounds)
{
    float a = get_global_id(0), b = a + 1, c = a + 2, d = a + 3;
#pragma unroll 1
    for (int i = 0; i < rounds; i++) {
        BLOCKS
    }
    out[get_global_id(0)] = a + b + c + d;
}
