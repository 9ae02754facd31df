/* SPDX-License-Identifier: GPL-2.0 */
/* Sorts runs of 2 * WG key-value pairs with a bitonic network in local memory. */
__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void bitonic_local(__global const uint2 *in, __global uint2 *out)
{
    __local uint keys[2 * WG], values[2 * WG];
    uint t = get_local_id(0), base = get_group_id(0) * 2 * WG;

    for (uint i = t; i < 2 * WG; i += WG) {
        uint2 pair = in[base + i];
        keys[i] = pair.x;
        values[i] = pair.y;
    }
    for (uint size = 2; size <= 2 * WG; size <<= 1) {
        bool descending = (t & (size / 2)) != 0;
        for (uint stride = size / 2; stride > 0; stride >>= 1) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint a = 2 * t - (t & (stride - 1)), b = a + stride;
            uint ka = keys[a], kb = keys[b];
            if ((ka > kb) != descending) {
                uint va = values[a];
                keys[a] = kb;
                keys[b] = ka;
                values[a] = values[b];
                values[b] = va;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = t; i < 2 * WG; i += WG)
        out[base + i] = (uint2)(keys[i], values[i]);
}
