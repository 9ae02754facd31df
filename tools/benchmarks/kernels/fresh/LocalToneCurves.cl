/* SPDX-License-Identifier: GPL-2.0 */
#define kBins 256
// Contrast-limited histogram equalisation: one 256-entry curve for each tile.
__kernel __attribute__((reqd_work_group_size(32, 8, 1)))
void LocalToneCurves(const __global uchar4* rgba, __global uchar* curves, int stride, int2 tile, int clip_limit) {
  __local int hist[kBins];
  __local int excess;
  const int lid = get_local_id(1) * 32 + get_local_id(0);
  hist[lid] = 0;
  if (lid == 0) excess = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = get_local_id(1); y < tile.y; y += 8) {
    const __global uchar4* row = rgba + (get_group_id(1) * tile.y + y) * stride + get_group_id(0) * tile.x;
    for (int x = get_local_id(0); x < tile.x; x += 32) {
      const uchar4 c = row[x];
      atomic_inc(&hist[(77 * c.x + 150 * c.y + 29 * c.z + 128) >> 8]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  int count = hist[lid];
  if (count > clip_limit) { atomic_add(&excess, count - clip_limit); count = clip_limit; }
  barrier(CLK_LOCAL_MEM_FENCE);
  count += excess / kBins + (lid < excess % kBins);
  for (int d = 1; d < kBins; d <<= 1) {
    hist[lid] = count;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid >= d) count += hist[lid - d];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  curves[(get_group_id(1) * get_num_groups(0) + get_group_id(0)) * kBins + lid] = convert_uchar_sat_rte(count * 255.0f / (tile.x * tile.y));
}
