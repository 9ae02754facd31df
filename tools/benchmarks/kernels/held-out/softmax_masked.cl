/* SPDX-License-Identifier: GPL-2.0 */
/* Scaled softmax of attention scores under a causal mask, one work-group a row, merging (max, sum) pairs. */
static float2 merge(float2 a, float2 b)
{
    float m = fmax(a.x, b.x);
    return (float2)(m, a.y * native_exp(a.x - m) + b.y * native_exp(b.x - m));
}

__kernel void softmax_masked(__global const float *restrict scores, __global float *restrict probs, int seq, float scale)
{
    __local float2 stats[WG];
    const int t = get_local_id(0), query = get_group_id(0);
    const size_t row = (get_group_id(1) * seq + query) * seq;
    float2 mine = (float2)(-1e30f, 0.0f);

    for (int j = t; j <= query; j += WG)
        mine = merge(mine, (float2)(scores[row + j] * scale, 1.0f));
    stats[t] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = WG / 2; s > 0; s >>= 1) {
        if (t < s)
            stats[t] = merge(stats[t], stats[t + s]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const float top = stats[0].x, inv = native_recip(stats[0].y);
    for (int j = t; j < seq; j += WG)
        probs[row + j] = j <= query ? native_exp(scores[row + j] * scale - top) * inv : 0.0f;
}
