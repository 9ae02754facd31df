/* SPDX-License-Identifier: GPL-2.0 */
/* Stores that stay in the L2, with lanes `stride` words apart. */
kernel void l2_store(global uint *out, int steps, int stride, uint mask)
{
    uint at = get_global_id(0) * stride;
    for (int s = 0; s < steps; s++) {
        out[at & mask] = s;
        at += get_global_size(0) * stride;
    }
}
