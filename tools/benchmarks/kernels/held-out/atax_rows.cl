/* SPDX-License-Identifier: GPL-2.0 */
/* First half of A' * (A * x): one row's dot product a work-item, accumulated in global memory. */
__kernel void atax_rows(__global float *A, __global float *x, __global float *tmp, int nx, int ny)
{
    int i = get_global_id(0);
    if (i < nx) {
        tmp[i] = 0;
        for (int j = 0; j < ny; j++)
            tmp[i] += A[i * ny + j] * x[j];
    }
}
