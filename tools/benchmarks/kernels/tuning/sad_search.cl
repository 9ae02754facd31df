/* SPDX-License-Identifier: GPL-2.0 */
/* Motion search: sum of absolute differences of each block at every displacement in a square window. */
__kernel void sad_search(__global const uchar *cur, __global const uchar *ref, __global ushort *sads,
                         int width, int height)
{
    const int side = 2 * RANGE + 1;
    int bx = get_group_id(0) * BLOCK, by = get_group_id(1) * BLOCK;
    __global ushort *out = sads + (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * side * side;

    for (int pos = get_local_id(0); pos < side * side; pos += get_local_size(0)) {
        int rx = bx + pos % side - RANGE, ry = by + pos / side - RANGE;
        uint sum = 0;
        for (int y = 0; y < BLOCK; y++) {
            int row = clamp(ry + y, 0, height - 1) * width;
            for (int x = 0; x < BLOCK; x++)
                sum += abs_diff(cur[(by + y) * width + bx + x], ref[row + clamp(rx + x, 0, width - 1)]);
        }
        out[pos] = sum;
    }
}
