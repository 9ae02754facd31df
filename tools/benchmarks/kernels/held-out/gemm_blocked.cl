/* SPDX-License-Identifier: GPL-2.0 */
/* C = A * B with local tiles and an R x R block of results in each work-item's registers. */
#define TILE (16 * R)
#define KB 16
__kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void gemm_blocked(const int M, const int N, const int K, const __global float *restrict A,
                  const __global float *restrict B, __global float *restrict C)
{
    __local float As[KB][TILE + 1], Bs[KB][TILE];
    const int tx = get_local_id(0), ty = get_local_id(1);
    const int m0 = get_group_id(1) * TILE, n0 = get_group_id(0) * TILE;
    float acc[R][R] = {{0.0f}};

    for (int k0 = 0; k0 < K; k0 += KB) {
#pragma unroll
        for (int r = 0; r < R; r++) {
            As[tx][ty + 16 * r] = A[(m0 + ty + 16 * r) * K + k0 + tx];
            Bs[ty][tx + 16 * r] = B[(k0 + ty) * N + n0 + tx + 16 * r];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < KB; k++) {
            float b[R];
#pragma unroll
            for (int j = 0; j < R; j++)
                b[j] = Bs[k][tx + 16 * j];
#pragma unroll
            for (int i = 0; i < R; i++) {
                float a = As[k][ty + 16 * i];
#pragma unroll
                for (int j = 0; j < R; j++)
                    acc[i][j] = mad(a, b[j], acc[i][j]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < R; i++)
#pragma unroll
        for (int j = 0; j < R; j++)
            C[(m0 + ty + 16 * i) * N + n0 + tx + 16 * j] = acc[i][j];
}
