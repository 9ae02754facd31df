/* SPDX-License-Identifier: GPL-2.0 */
#define DV (HEAD_DIM / 4)
// one query row per work-item, K and V tiles shared through local memory
__kernel void flash_prefill(const __global float4 *Q, const __global half *K, const __global half *V,
                            __global float4 *O, const int n_q, const int n_kv, const int gqa, const float scale,
                            const int causal) {
    __local float4 lk[BLOCK_N][DV], lv[BLOCK_N][DV];
    const int tid = get_local_id(0), row = get_global_id(0), head = get_global_id(1);
    const size_t kv_base = (size_t)(head / gqa) * n_kv * DV;
    float4 q[DV], o[DV];
    #pragma unroll
    for (int i = 0; i < DV; ++i) { q[i] = Q[(head * n_q + row) * DV + i] * scale; o[i] = 0.0f; }
    float m = -1e30f, l = 0.0f;
    const int end = causal ? min(n_kv, n_kv - n_q + (int)(get_group_id(0) + 1) * BLOCK_M) : n_kv;
    for (int k0 = 0; k0 < end; k0 += BLOCK_N) {
        for (int i = tid; i < BLOCK_N * DV; i += BLOCK_M) {
            lk[i / DV][i % DV] = vload_half4(kv_base + k0 * DV + i, K);
            lv[i / DV][i % DV] = vload_half4(kv_base + k0 * DV + i, V);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < BLOCK_N; j += 2) {
            float4 a0 = 0.0f, a1 = 0.0f;
            #pragma unroll
            for (int i = 0; i < DV; ++i) { a0 = mad(q[i], lk[j][i], a0); a1 = mad(q[i], lk[j + 1][i], a1); }
            float s0 = a0.x + a0.y + a0.z + a0.w, s1 = a1.x + a1.y + a1.z + a1.w;
            if (causal) {
                if (k0 + j > n_kv - n_q + row) s0 = -INFINITY;
                if (k0 + j + 1 > n_kv - n_q + row) s1 = -INFINITY;
            }
            const float mn = max(m, max(s0, s1));
            const float p0 = exp(s0 - mn), p1 = exp(s1 - mn), c = exp(m - mn);
            #pragma unroll
            for (int i = 0; i < DV; ++i) o[i] = o[i] * c + p0 * lv[j][i] + p1 * lv[j + 1][i];
            l = l * c + p0 + p1;
            m = mn;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    #pragma unroll
    for (int i = 0; i < DV; ++i) O[(head * n_q + row) * DV + i] = o[i] / l;
}
