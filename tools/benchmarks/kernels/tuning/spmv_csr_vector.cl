/* SPDX-License-Identifier: GPL-2.0 */
/* Sparse matrix times vector with LANES work-items on each row, and a local-memory reduction. */
__kernel void spmv_csr_vector(__global const int *restrict row_start, __global const int *restrict row_length,
                              __global const int *restrict col, __global const double *restrict val,
                              __global const double *restrict x, __global double *restrict y)
{
    __local double part[128];
    int t = get_local_id(0), lane = t % LANES, row = get_global_id(0) / LANES;
    int begin = row_start[row], end = begin + row_length[row];
    double sum = 0;

    for (int j = begin + lane; j < end; j += LANES)
        sum += val[j] * x[col[j]];
    part[t] = sum;
    for (int s = LANES / 2; s > 0; s >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < s)
            part[t] += part[t + s];
    }
    if (lane == 0)
        y[row] = part[t];
}
