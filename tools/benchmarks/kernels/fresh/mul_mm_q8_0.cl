/* SPDX-License-Identifier: GPL-2.0 */
#define BK 32
#define NT ((BM/TM)*(BN/TN))
kernel void mul_mm_q8_0(global const char4 * src0_q, global const half * src0_d, global const float4 * src1, global float * dst, int ne00, int ne01) {
    local float buf_a[BK][BM + 1];
    local float buf_b[BK][BN + 1];
    const int tid = get_local_id(0), m0 = get_group_id(0) * BM, n0 = get_group_id(1) * BN;
    const int tr = tid % (BM/TM), tc = tid / (BM/TM);
    float sums[TM*TN];
    for (int i = 0; i < TM*TN; i++) sums[i] = 0.0f;
    for (int k0 = 0; k0 < ne00; k0 += BK) {
        for (int l = tid; l < BM*8; l += NT) {
            const int r = l / 8, c = l % 8, idx = ((m0 + r) * ne00 + k0) / 4 + c;
            const float4 v = convert_float4(src0_q[idx]) * vload_half(idx / 8, src0_d);
            buf_a[4*c][r] = v.x; buf_a[4*c+1][r] = v.y; buf_a[4*c+2][r] = v.z; buf_a[4*c+3][r] = v.w;
        }
        for (int l = tid; l < BN*8; l += NT) {
            const int r = l / 8, c = l % 8;
            const float4 v = src1[((n0 + r) * ne00 + k0) / 4 + c];
            buf_b[4*c][r] = v.x; buf_b[4*c+1][r] = v.y; buf_b[4*c+2][r] = v.z; buf_b[4*c+3][r] = v.w;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < BK; k++) {
            float ca[TM];
            #pragma unroll
            for (int i = 0; i < TM; i++) ca[i] = buf_a[k][tr + i*(BM/TM)];
            #pragma unroll
            for (int j = 0; j < TN; j++) {
                const float b = buf_b[k][tc*TN + j];
                #pragma unroll
                for (int i = 0; i < TM; i++) sums[j*TM + i] = mad(ca[i], b, sums[j*TM + i]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int j = 0; j < TN; j++)
        for (int i = 0; i < TM; i++) dst[(n0 + tc*TN + j) * ne01 + m0 + tr + i*(BM/TM)] = sums[j*TM + i];
}
