/* SPDX-License-Identifier: GPL-2.0 */
/* y = alpha * A * x + beta * B * x, with a work-group on each row. */
__kernel void gesummv(__global const float *A, __global const float *B, __global const float *x,
                      __global float *y, float alpha, float beta, int n, __local float2 *scratch)
{
    const int row = get_group_id(0), lid = get_local_id(0), size = get_local_size(0);
    float2 acc = 0.0f;
    for (int j = lid; j < n; j += size)
        acc += (float2)(A[row * n + j], B[row * n + j]) * x[j];
    scratch[lid] = acc;
    for (int s = size / 2; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < s)
            scratch[lid] += scratch[lid + s];
    }
    if (lid == 0)
        y[row] = alpha * scratch[0].x + beta * scratch[0].y;
}
