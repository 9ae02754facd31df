/* SPDX-License-Identifier: GPL-2.0 */
// CLAHE: per-tile histogram, clip, redistribute, cumulative sum. 32 x 8 items.
__kernel void clahe_lut(__global const uchar * src, const int srcStep, __global uchar * lut,
                        const int2 tileSize, const int clipLimit)
{
    __local int hist[256];
    __local int clipped;
    const int tx = get_group_id(0), ty = get_group_id(1);
    const int tid = get_local_id(1) * get_local_size(0) + get_local_id(0);
    hist[tid] = 0;
    if (tid == 0) clipped = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_local_id(1); i < tileSize.y; i += get_local_size(1))
    {
        __global const uchar * row = src + mad24(ty * tileSize.y + i, srcStep, tx * tileSize.x);
        for (int j = get_local_id(0); j < tileSize.x; j += get_local_size(0))
            atomic_inc(&hist[row[j]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int v = hist[tid];
    if (v > clipLimit) { atomic_add(&clipped, v - clipLimit); v = clipLimit; }
    barrier(CLK_LOCAL_MEM_FENCE);
    v += clipped / 256 + (tid < clipped % 256);
    for (int d = 1; d < 256; d <<= 1)
    {
        hist[tid] = v;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (tid >= d) v += hist[tid - d];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    lut[(ty * get_num_groups(0) + tx) * 256 + tid] = convert_uchar_sat_rte(255.0f * v / (tileSize.x * tileSize.y));
}
