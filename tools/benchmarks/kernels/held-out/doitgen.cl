/* SPDX-License-Identifier: GPL-2.0 */
/* Multiresolution analysis: contracts the last index of a 3D tensor with a square matrix. */
__kernel void doitgen(int nq, int np, __global double *A, __global double *C4, __global double *sum)
{
    int p = get_global_id(0), q = get_global_id(1), r = get_global_id(2);
    if (p < np && q < nq) {
        sum[(r * nq + q) * np + p] = 0.0;
        for (int s = 0; s < np; s++)
            sum[(r * nq + q) * np + p] += A[(r * nq + q) * np + s] * C4[s * np + p];
    }
}
