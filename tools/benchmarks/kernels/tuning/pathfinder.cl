/* SPDX-License-Identifier: GPL-2.0 */
/* Cheapest path down a grid: several rows of the dynamic programme a launch, with overlapping groups. */
__kernel void pathfinder(__global const int *wall, __global const int *src, __global int *dst,
                         int cols, int rows, __local int *prev)
{
    int size = get_local_size(0), t = get_local_id(0);
    int x = (int)get_group_id(0) * (size - 2 * rows) - rows + t;
    bool inside = x >= 0 && x < cols;
    int cost = inside ? src[x] : INT_MAX / 2;

    for (int r = 0; r < rows; r++) {
        prev[t] = cost;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (inside && t > r && t < size - 1 - r)
            cost = min(min(prev[t - 1], prev[t + 1]), cost) + wall[r * cols + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (inside && t >= rows && t < size - rows)
        dst[x] = cost;
}
