/* SPDX-License-Identifier: GPL-2.0 */
// split-KV decode attention, grouped queries; one work-group per (split, head), DK work-items
kernel void flash_dec_f16(global const float * q, global const half * k, global const half * v, global float * part, global float2 * meta,
                          int n_kv, int n_head_kv, int gqa, float scale) {
    local float4 lq[DK/4];
    local float p[DK], red[DK];
    const int tid = get_local_id(0), split = get_group_id(0), n_split = get_num_groups(0), head = get_group_id(1);
    const ulong nb1 = (ulong)n_head_kv * DK;
    k += (head / gqa) * DK; v += (head / gqa) * DK;
    if (tid < DK/4) lq[tid] = vload4(tid, q + head*DK) * scale;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int per = (n_kv + n_split - 1) / n_split, end = min(n_kv, (split + 1) * per);
    float M = -INFINITY, S = 0.0f, acc = 0.0f;
    for (int t0 = split * per; t0 < end; t0 += DK) {
        float s = -INFINITY;
        if (t0 + tid < end) {
            global const half * kr = k + (t0 + tid) * nb1;
            s = 0.0f;
            #pragma unroll 8
            for (int i = 0; i < DK/4; ++i) s += dot(lq[i], vloada_half4(i, kr));
        }
        red[tid] = s;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int o = DK/2; o > 0; o >>= 1) {
            if (tid < o) red[tid] = fmax(red[tid], red[tid + o]);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        const float Mn = fmax(M, red[0]), ms = exp(M - Mn);
        p[tid] = exp(s - Mn);
        barrier(CLK_LOCAL_MEM_FENCE);
        acc *= ms; S *= ms; M = Mn;
        const int n = min(DK, end - t0);
        for (int j = 0; j < n; ++j) { acc += p[j] * vload_half(tid, v + (t0 + j) * nb1); S += p[j]; }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    part[(head * n_split + split) * DK + tid] = acc;
    if (tid == 0) meta[head * n_split + split] = (float2)(M, S);
}
