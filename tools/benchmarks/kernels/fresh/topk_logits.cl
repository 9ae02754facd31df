/* SPDX-License-Identifier: GPL-2.0 */
// One group per row. Every item keeps a sorted list, then K rounds of a tournament merge them.
typedef struct { float v; int id; } cand_t;

kernel void topk_logits(global const half *logits, global float *out_v, global int *out_i, int vocab)
{
    local float hv[THREADS];
    local int owner[THREADS];
    const int t = get_local_id(0), row = get_group_id(0);
    cand_t best[K + 1];
    for (int k = 0; k <= K; k++) { best[k].v = -INFINITY; best[k].id = -1; }

    for (int i = t; i < vocab; i += THREADS) {
        float v = vload_half((size_t)row * vocab + i, logits);
        if (v <= best[K - 1].v) continue;
        int p = K - 1;
        while (p > 0 && best[p - 1].v < v) { best[p] = best[p - 1]; --p; }
        best[p].v = v;
        best[p].id = i;
    }
    int head = 0;
    for (int k = 0; k < K; k++) {
        hv[t] = best[head].v;
        owner[t] = t;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int s = THREADS >> 1; s; s >>= 1) {
            if (t < s && hv[t + s] > hv[t]) { hv[t] = hv[t + s]; owner[t] = owner[t + s]; }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (owner[0] == t) {
            out_v[row * K + k] = best[head].v;
            out_i[row * K + k] = best[head].id;
            head++;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
