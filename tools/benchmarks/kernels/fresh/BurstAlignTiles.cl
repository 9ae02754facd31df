/* SPDX-License-Identifier: GPL-2.0 */
#define kSpan (2 * kRadius + 1)
#define kWin (kTile + 2 * kRadius)
__kernel void BurstAlignTiles(const __global ushort* restrict reference, const __global ushort* restrict alternate,
                              const __global short2* restrict coarse, __global short2* restrict offsets, int width, int height) {
  __local ushort ref_tile[kTile][kTile];
  __local ushort alt_tile[kWin][kWin];
  __local uint best;
  const int tx = get_group_id(0), ty = get_group_id(1), tiles_x = get_num_groups(0);
  const int lid = get_local_id(0), n = get_local_size(0);
  const int2 prior = 2 * convert_int2(coarse[(ty / 2) * tiles_x + tx / 2]);
  if (lid == 0) best = UINT_MAX;
  for (int i = lid; i < kTile * kTile; i += n)
    ref_tile[i / kTile][i % kTile] = reference[(ty * kTile + i / kTile) * width + tx * kTile + i % kTile];
  for (int i = lid; i < kWin * kWin; i += n) {
    const int y = clamp(ty * kTile + prior.y - kRadius + i / kWin, 0, height - 1);
    const int x = clamp(tx * kTile + prior.x - kRadius + i % kWin, 0, width - 1);
    alt_tile[i / kWin][i % kWin] = alternate[y * width + x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int c = lid; c < kSpan * kSpan; c += n) {
    const int dy = c / kSpan, dx = c % kSpan;
    uint cost = 0;
    for (int y = 0; y < kTile; ++y)
      for (int x = 0; x < kTile; ++x) cost += abs_diff(ref_tile[y][x], alt_tile[y + dy][x + dx]);
    atomic_min(&best, (cost << 10) | c);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid == 0) {
    const int c = best & 1023;
    offsets[ty * tiles_x + tx] = convert_short2(prior + (int2)(c % kSpan, c / kSpan) - kRadius);
  }
}
