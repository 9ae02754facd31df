/* SPDX-License-Identifier: GPL-2.0 */
/* Output transform of Winograd F(4x4, 3x3) with bias and ReLU, on channels packed in fours. */
static inline void reduce6(const float4 *m, float4 *r, int stride)
{
    float4 s12 = m[1] + m[2], d12 = m[1] - m[2], s34 = m[3] + m[4], d34 = m[3] - m[4];
    r[0] = m[0] + s12 + s34;
    r[stride] = d12 + 2.0f * d34;
    r[2 * stride] = s12 + 4.0f * s34;
    r[3 * stride] = d12 + 8.0f * d34 + m[5];
}

__kernel void winograd_output(__global const float4 *m, __global const float4 *bias, __global float4 *out,
                              int side, int slices)
{
    int tile = get_global_id(0), s = get_global_id(1), tiles = side * side;
    if (tile >= tiles)
        return;
    float4 half_done[4 * 6], line[6], result[4];
#pragma unroll
    for (int j = 0; j < 6; j++) {
#pragma unroll
        for (int i = 0; i < 6; i++)
            line[i] = m[((i * 6 + j) * slices + s) * tiles + tile];
        reduce6(line, half_done + j, 6);
    }
    out += (s * side * 4 + tile / side * 4) * side * 4 + tile % side * 4;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        reduce6(half_done + 6 * i, result, 1);
#pragma unroll
        for (int j = 0; j < 4; j++)
            out[i * side * 4 + j] = fmax(result[j] + bias[s], 0.0f);
    }
}
