/* SPDX-License-Identifier: GPL-2.0 */
/* One step of all-pairs shortest paths: tries vertex k as a stop on every route. */
__kernel void floyd_warshall(__global const uint *dist, __global uint *next_dist, __global uint *via,
                             uint nodes, uint k)
{
    uint to = get_global_id(0), from = get_global_id(1);
    uint direct = dist[from * nodes + to];
    uint detour = dist[from * nodes + k] + dist[k * nodes + to];
    if (detour < direct) {
        direct = detour;
        via[from * nodes + to] = k;
    }
    next_dist[from * nodes + to] = direct;
}
