/* SPDX-License-Identifier: GPL-2.0 */
/* Gaussian elimination: subtracts multiples of pivot row t from the rows below it. */
__kernel void gaussian_eliminate(__global float *mult, __global float *a, __global float *rhs, int size, int t)
{
    int r = get_global_id(0) + t + 1;
    int c = get_global_id(1) + t;
    if (r < size && c < size) {
        a[size * r + c] -= mult[size * r + t] * a[size * t + c];
        if (c == t)
            rhs[r] -= mult[size * r + t] * rhs[t];
    }
}
