/* SPDX-License-Identifier: GPL-2.0 */
/* Alternating-direction implicit solver: the forward elimination along each row, one row a work-item. */
typedef float real;
__kernel void adi_sweep(__global real *a, __global real *b, __global real *x, __global real *b_out,
                        __global real *x_out)
{
    int i = get_global_id(0);
    if (i < N) {
        b_out[i * N] = b[i * N];
        x_out[i * N] = x[i * N];
        for (int j = 1; j < N; j++) {
            x_out[i * N + j] = x[i * N + j] - x_out[i * N + j - 1] * a[i * N + j] / b_out[i * N + j - 1];
            b_out[i * N + j] = b[i * N + j] - a[i * N + j] * a[i * N + j] / b_out[i * N + j - 1];
        }
    }
}
