/* SPDX-License-Identifier: GPL-2.0 */
/* Causal self-attention with an online softmax: one query a work-item, keys and values tiled in local memory. */
#define D4 (HEAD_DIM / 4)
#define KT 16
__kernel void attention_flash(__global const float4 *restrict Q, __global const float4 *restrict K,
                              __global const float4 *restrict V, __global float4 *restrict O, int seq, float scale)
{
    __local float4 ks[KT * D4], vs[KT * D4];
    const int row = get_global_id(0), base = get_global_id(1) * seq * D4;
    const int last = (get_group_id(0) + 1) * get_local_size(0);
    float4 q[D4], o[D4];
    float m = -INFINITY, l = 0.0f;

#pragma unroll
    for (int d = 0; d < D4; d++) {
        q[d] = Q[base + row * D4 + d] * scale;
        o[d] = 0.0f;
    }
    for (int k0 = 0; k0 < last; k0 += KT) {
        for (int i = get_local_id(0); i < KT * D4; i += get_local_size(0)) {
            ks[i] = K[base + k0 * D4 + i];
            vs[i] = V[base + k0 * D4 + i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < KT && k0 + j <= row; j++) {
            float s = 0.0f;
#pragma unroll
            for (int d = 0; d < D4; d++)
                s += dot(q[d], ks[j * D4 + d]);
            float top = fmax(m, s), keep = native_exp(m - top), p = native_exp(s - top);
            l = l * keep + p;
            m = top;
#pragma unroll
            for (int d = 0; d < D4; d++)
                o[d] = o[d] * keep + p * vs[j * D4 + d];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int d = 0; d < D4; d++)
        O[base + row * D4 + d] = o[d] / l;
}
