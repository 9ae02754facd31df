/* SPDX-License-Identifier: GPL-2.0 */
// C[M,N] = A[M,K] * B[N,K]^T, both int8 with one half scale per 32 values. 16x16 threads.
#define BM (16 * TM)
#define BN (16 * TN)
static int dot16(char16 a, char16 b)
{
    int16 p = convert_int16(a) * convert_int16(b);
    int8 q = p.lo + p.hi;
    int4 r = q.lo + q.hi;
    return r.x + r.y + r.z + r.w;
}

__kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void q8_gemm(__global const char16 *A, __global const half *dA, __global const char16 *B,
             __global const half *dB, __global float *C, const int N, const int K)
{
    __local char16 As[2][BM], Bs[2][BN];
    __local float sa[BM], sb[BN];
    const int tx = get_local_id(0), ty = get_local_id(1), t = ty * 16 + tx;
    const int m0 = get_group_id(1) * BM, n0 = get_group_id(0) * BN, nb = K >> 5;
    float acc[TM][TN] = {{0}};
    for (int b = 0; b < nb; ++b) {
        if (t < 2 * BM) As[t & 1][t >> 1] = A[((m0 + (t >> 1)) * nb + b) * 2 + (t & 1)];
        if (t < 2 * BN) Bs[t & 1][t >> 1] = B[((n0 + (t >> 1)) * nb + b) * 2 + (t & 1)];
        if (t < BM) sa[t] = vload_half((m0 + t) * nb + b, dA);
        if (t < BN) sb[t] = vload_half((n0 + t) * nb + b, dB);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int i = 0; i < TM; ++i) {
            const char16 a0 = As[0][ty + 16 * i], a1 = As[1][ty + 16 * i];
#pragma unroll
            for (int j = 0; j < TN; ++j) {
                int s = dot16(a0, Bs[0][tx + 16 * j]) + dot16(a1, Bs[1][tx + 16 * j]);
                acc[i][j] += s * sa[ty + 16 * i] * sb[tx + 16 * j];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < TM; ++i)
        for (int j = 0; j < TN; ++j)
            C[(m0 + ty + 16 * i) * N + n0 + tx + 16 * j] = acc[i][j];
}
