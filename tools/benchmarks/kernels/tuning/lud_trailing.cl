/* SPDX-License-Identifier: GPL-2.0 */
/* Blocked LU decomposition: updates the trailing matrix from the finished row and column panels. */
__kernel void lud_trailing(__global float *m, __local float *row_panel, __local float *col_panel,
                           int dim, int offset)
{
    int tx = get_local_id(0), ty = get_local_id(1);
    int row = offset + (get_group_id(1) + 1) * BS + ty;
    int col = offset + (get_group_id(0) + 1) * BS + tx;

    row_panel[ty * BS + tx] = m[(offset + ty) * dim + col];
    col_panel[ty * BS + tx] = m[row * dim + offset + tx];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k < BS; k++)
        sum += col_panel[ty * BS + k] * row_panel[k * BS + tx];
    m[row * dim + col] -= sum;
}
