/* SPDX-License-Identifier: GPL-2.0 */
/* Sparse matrix times vector in jagged-diagonal storage: one row a work-item, one row length a warp. */
__kernel void spmv_jagged(__global float *y, __global const float *data, __global const int *index,
                          __global const float *x, __constant int *diagonal_start,
                          __global const int *warp_length, int rows)
{
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0.0f;
        int length = warp_length[row / 32];
        for (int k = 0; k < length; k++) {
            int j = diagonal_start[k] + row;
            sum += data[j] * x[index[j]];
        }
        y[row] = sum;
    }
}
