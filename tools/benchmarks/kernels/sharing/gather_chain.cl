/* SPDX-License-Identifier: GPL-2.0 */
/* Each work-item makes loads at scattered places, each of which waits for the one before. */
kernel void gather_chain(global uint *out, global const uint *in, uint count, int steps, uint shift)
{
    uint h = get_global_id(0) >> shift, lane = get_global_id(0) & ((1u << shift) - 1);
#pragma unroll 1
    for (int s = 0; s < steps; s++) {
        h = (h ^ h >> 15) * 0x9e3779b1u + s + 1;
        h += in[(mul_hi(h, count >> shift) << shift) + lane];
    }
    out[get_global_id(0)] = h;
}
