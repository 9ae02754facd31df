/* SPDX-License-Identifier: GPL-2.0 */
/* Batched matrix product without local memory; a work-item makes ROWS rows of four columns from float4 loads. */
__kernel void gemm_vec4(__global const float4 *a, __global const float4 *b, __global float4 *c, int m, int n4, int k4)
{
    int col = get_global_id(0), row = get_global_id(1) * ROWS, batch = get_global_id(2);
    a += (batch * m + row) * k4;
    b += batch * 4 * k4 * n4 + col;
    float4 sum[ROWS];
    for (int r = 0; r < ROWS; r++)
        sum[r] = 0.0f;
    for (int k = 0; k < k4; k++, b += 4 * n4) {
        float4 b0 = b[0], b1 = b[n4], b2 = b[2 * n4], b3 = b[3 * n4];
        for (int r = 0; r < ROWS; r++) {
            float4 v = a[r * k4 + k];
            sum[r] += v.x * b0 + v.y * b1 + v.z * b2 + v.w * b3;
        }
    }
    for (int r = 0; r < ROWS; r++)
        c[(batch * m + row + r) * n4 + col] = sum[r];
}
