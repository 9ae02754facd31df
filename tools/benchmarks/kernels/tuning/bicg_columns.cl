/* SPDX-License-Identifier: GPL-2.0 */
/* The transposed product of a BiCG step, s = A' * r, with one column a work-item. */
__kernel void bicg_columns(__global const double *A, __global const double *r, __global double *s, int nx, int ny)
{
    int j = get_global_id(0);
    if (j >= ny)
        return;
    double sum = 0.0;
    for (int i = 0; i < nx; i++)
        sum += r[i] * A[i * ny + j];
    s[j] = sum;
}
