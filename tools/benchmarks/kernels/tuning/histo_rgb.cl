/* SPDX-License-Identifier: GPL-2.0 */
/* Per-channel histogram of an RGBA image, counted in local memory and merged with global atomics. */
__kernel void histo_rgb(__global const uchar4 *pixels, uint count, __global uint *histogram)
{
    __local uint bins[3 * 256];
    for (uint i = get_local_id(0); i < 3 * 256; i += get_local_size(0))
        bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {
        uchar4 p = pixels[i];
        atomic_inc(&bins[p.x]);
        atomic_inc(&bins[256 + p.y]);
        atomic_inc(&bins[512 + p.z]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < 3 * 256; i += get_local_size(0))
        if (bins[i])
            atomic_add(&histogram[i], bins[i]);
}
