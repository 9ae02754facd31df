/* SPDX-License-Identifier: GPL-2.0 */
/* Two-point angular correlation: histograms the dot products of pairs of sky directions by bisection. */
#define BINS 20
__kernel void tpacf(__global const float *xs, __global const float *ys, __global const float *zs,
                    __constant float *edges, __global uint *histograms)
{
    __local float3 tile[WG];
    __local uint counts[BINS][COPIES];
    int t = get_local_id(0), i = get_global_id(0), j = get_group_id(1) * WG + t;

    for (int b = t; b < BINS * COPIES; b += WG)
        counts[b / COPIES][b % COPIES] = 0;
    float3 me = normalize((float3)(xs[i], ys[i], zs[i]));
    tile[t] = normalize((float3)(xs[j], ys[j], zs[j]));
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < WG; k++) {
        float cosine = dot(me, tile[k]);
        int lo = 0, hi = BINS;
        while (hi > lo + 1) {
            int mid = (lo + hi) / 2;
            if (cosine >= edges[mid])
                lo = mid;
            else
                hi = mid;
        }
        atomic_inc(&counts[lo][t % COPIES]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < BINS) {
        uint total = 0;
        for (int c = 0; c < COPIES; c++)
            total += counts[t][c];
        histograms[(get_group_id(1) * get_num_groups(0) + get_group_id(0)) * BINS + t] = total;
    }
}
