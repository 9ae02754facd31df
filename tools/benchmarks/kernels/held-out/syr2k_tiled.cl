/* SPDX-License-Identifier: GPL-2.0 */
/* Symmetric rank-2k update, C = alpha * (A * B' + B * A') + beta * C, through four local tiles. */
__kernel void syr2k_tiled(__global const float *A, __global const float *B, __global float *C,
                          float alpha, float beta, int n, int m)
{
    __local float ai[TS][TS + PAD], bi[TS][TS + PAD], aj[TS][TS + PAD], bj[TS][TS + PAD];
    int tx = get_local_id(0), ty = get_local_id(1);
    int i0 = get_group_id(1) * TS, j0 = get_group_id(0) * TS;
    float acc = 0.0f;

    for (int k0 = 0; k0 < m; k0 += TS) {
        ai[ty][tx] = A[(i0 + ty) * m + k0 + tx];
        bi[ty][tx] = B[(i0 + ty) * m + k0 + tx];
        aj[ty][tx] = A[(j0 + ty) * m + k0 + tx];
        bj[ty][tx] = B[(j0 + ty) * m + k0 + tx];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TS; k++)
            acc += ai[ty][k] * bj[tx][k] + bi[ty][k] * aj[tx][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    int at = (i0 + ty) * n + j0 + tx;
    C[at] = alpha * acc + beta * C[at];
}
