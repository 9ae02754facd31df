/* SPDX-License-Identifier: GPL-2.0 */
/* Lower bound of each query in a sorted array. */
__kernel void binary_search(__global const uint *sorted, uint length, __global const uint *queries,
                            __global uint *positions)
{
    size_t gid = get_global_id(0);
    uint key = queries[gid], lo = 0, hi = length;
    while (lo < hi) {
        uint mid = lo + (hi - lo) / 2;
        if (sorted[mid] < key)
            lo = mid + 1;
        else
            hi = mid;
    }
    positions[gid] = lo;
}
