/* SPDX-License-Identifier: GPL-2.0 */
/* One level of breadth-first search: frontier vertices mark their unvisited neighbours. */
__kernel void bfs_expand(__global const int *first_edge, __global const int *degree,
                         __global const int *edges, __global const uchar *depth,
                         __global uchar *next, __global int *parent, int level, int nodes)
{
    int v = get_global_id(0);
    if (v < nodes && depth[v] == level) {
        for (int e = first_edge[v]; e < first_edge[v] + degree[v]; e++) {
            int w = edges[e];
            if (depth[w] > level) {
                next[w] = 1;
                parent[w] = v;
            }
        }
    }
}
