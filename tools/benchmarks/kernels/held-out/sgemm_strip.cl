/* SPDX-License-Identifier: GPL-2.0 */
/* Column-major C = alpha * A * B' + beta * C; a work-item holds 16 results of a row, B comes through local memory. */
__kernel void sgemm_strip(__global const float *A, int lda, __global const float *B, int ldb,
                          __global float *C, int ldc, int k, float alpha, float beta)
{
    __local float strip[DEPTH][16];
    int lid = get_local_id(1) * 16 + get_local_id(0);
    int m = get_group_id(0) * 16 * DEPTH + lid, n = get_group_id(1) * 16;
    float acc[16] = {0};

    for (int i = 0; i < k; i += DEPTH) {
        strip[get_local_id(1)][get_local_id(0)] = B[n + get_local_id(0) + (i + get_local_id(1)) * ldb];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < DEPTH; j++) {
            float a = A[m + (i + j) * lda];
            for (int c = 0; c < 16; c++)
                acc[c] += a * strip[j][c];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int c = 0; c < 16; c++)
        C[m + (n + c) * ldc] = beta * C[m + (n + c) * ldc] + alpha * acc[c];
}
