/* SPDX-License-Identifier: GPL-2.0 */
/* Five-point Jacobi relaxation with four neighbouring cells a work-item. */
__kernel void jacobi2d_vec(__global const float *restrict a, __global float *restrict b, const int n)
{
    const int x = 4 * get_global_id(0), y = get_global_id(1);
    if (y == 0 || y >= n - 1 || x >= n)
        return;
    __global const float *p = a + y * n + x;
    float4 c = vload4(0, p);
    float4 left = (float4)(x > 0 ? p[-1] : c.x, c.xyz);
    float4 right = (float4)(c.yzw, x + 4 < n ? p[4] : c.w);
    vstore4(0.2f * (c + left + right + vload4(0, p - n) + vload4(0, p + n)), 0, b + y * n + x);
}
