/* SPDX-License-Identifier: GPL-2.0 */
__constant char2 kDirections[8][2] = {
  {(char2)(1,-1),(char2)(2,-2)}, {(char2)(1,0),(char2)(2,-1)}, {(char2)(1,0),(char2)(2,0)}, {(char2)(1,0),(char2)(2,1)},
  {(char2)(1,1),(char2)(2,2)}, {(char2)(0,1),(char2)(1,2)}, {(char2)(0,1),(char2)(0,2)}, {(char2)(0,1),(char2)(-1,2)}};
typedef struct { int sum, lo, hi; } Accum;
int Constrain(int diff, int strength, int damping) {
  if (strength == 0) return 0;
  const int shift = max(0, damping - (31 - clz(strength)));
  const int mag = abs(diff), v = min(mag, max(0, strength - (mag >> shift)));
  return diff < 0 ? -v : v;
}
void TapPair(Accum* a, const __global PIXEL* src, int2 p, int2 dim, char2 dir, int center, int weight, int strength, int damping) {
  for (int sign = -1; sign <= 1; sign += 2) {
    const int2 q = p + sign * convert_int2(dir);
    if (q.x < 0 || q.y < 0 || q.x >= dim.x || q.y >= dim.y) continue;
    const int v = src[q.y * dim.x + q.x];
    a->sum += weight * Constrain(v - center, strength, damping);
    a->lo = min(a->lo, v);
    a->hi = max(a->hi, v);
  }
}
__kernel void CdefFilter(const __global PIXEL* src, __global PIXEL* dst, const __global uchar* directions, const __global uchar* strengths,
                         const __global uchar* skip_prob, int2 dim, int damping, int skip_below) {
  const int2 p = (int2)(get_global_id(0), get_global_id(1));
  if (p.x >= dim.x || p.y >= dim.y) return;
  const int block = (p.y >> 3) * (dim.x >> 3) + (p.x >> 3), center = src[p.y * dim.x + p.x];
  if (skip_prob[block] < skip_below) { dst[p.y * dim.x + p.x] = center; return; }
  const int dir = directions[block] & 7, packed = strengths[(p.y >> 6) * ((dim.x + 63) >> 6) + (p.x >> 6)];
  const int pri = packed >> 2, sec = (packed & 3) == 3 ? 4 : packed & 3;
  Accum a = {0, center, center};
  for (int k = 0; k < 2; ++k) {
    TapPair(&a, src, p, dim, kDirections[dir][k], center, (pri & 1) ? 3 : 4 - 2 * k, pri, damping);
    TapPair(&a, src, p, dim, kDirections[(dir + 2) & 7][k], center, 2 - k, sec, damping);
    TapPair(&a, src, p, dim, kDirections[(dir + 6) & 7][k], center, 2 - k, sec, damping);
  }
  dst[p.y * dim.x + p.x] = clamp(center + ((8 + a.sum - (a.sum < 0)) >> 4), a.lo, a.hi);
}
