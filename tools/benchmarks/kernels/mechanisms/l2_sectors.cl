/* SPDX-License-Identifier: GPL-2.0 */
/* Loads or stores that go to the L2. Each `run` lanes take neighbouring words, and runs are `stride` words apart. */
kernel void l2_sectors(global uint *data, int steps, uint run, uint stride, uint mask)
{
    uint id = get_global_id(0), at = id / run * stride + id % run, sum = 0;
    uint hop = (get_global_size(0) / run + 1024) * stride;
    for (int s = 0; s < steps; s++, at += hop) {
#if STORES
        data[at & mask] = s;
#else
        sum += data[at & mask];
#endif
    }
    if (sum)
        data[0] = sum;
}
