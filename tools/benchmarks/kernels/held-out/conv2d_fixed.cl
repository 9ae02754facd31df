/* SPDX-License-Identifier: GPL-2.0 */
/* 3x3 convolution of a matrix with fixed coefficients. */
__kernel void conv2d_fixed(__global float *A, __global float *B, int ni, int nj)
{
    int j = get_global_id(0);
    int i = get_global_id(1);
    if (i > 0 && j > 0 && i < ni - 1 && j < nj - 1) {
        B[i * nj + j] = 0.11f * A[(i - 1) * nj + j - 1] - 0.35f * A[(i - 1) * nj + j] + 0.27f * A[(i - 1) * nj + j + 1]
                      + 0.42f * A[i * nj + j - 1] + 0.93f * A[i * nj + j] - 0.58f * A[i * nj + j + 1]
                      - 0.19f * A[(i + 1) * nj + j - 1] + 0.64f * A[(i + 1) * nj + j] + 0.08f * A[(i + 1) * nj + j + 1];
    }
}
