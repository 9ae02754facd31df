/* SPDX-License-Identifier: GPL-2.0 */
// Sorts tiles of NT*VT keys: odd-even network in registers, then merge-path passes in local memory.
#define NV (NT * VT)
int merge_path(local const KEY *a, local const KEY *b, int n, int diag) {
  int lo = max(0, diag - n), hi = min(diag, n);
  while (lo < hi) {
    int mid = (lo + hi) >> 1;
    if (a[mid] <= b[diag - 1 - mid]) lo = mid + 1; else hi = mid;
  }
  return lo;
}

kernel void block_mergesort(global const KEY *in, global KEY *out) {
  local KEY sh[NV + 1];
  const int t = get_local_id(0);
  const size_t base = get_group_id(0) * NV;
  for (int i = t; i < NV; i += NT) sh[i] = in[base + i];
  if (t == 0) sh[NV] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  KEY k[VT];
#pragma unroll
  for (int i = 0; i < VT; ++i) k[i] = sh[t * VT + i];
#pragma unroll
  for (int r = 0; r < VT; ++r) {
#pragma unroll
    for (int i = r & 1; i < VT - 1; i += 2) { KEY lo = min(k[i], k[i + 1]); k[i + 1] = max(k[i], k[i + 1]); k[i] = lo; }
  }
  for (int coop = 2;; coop *= 2) {
#pragma unroll
    for (int i = 0; i < VT; ++i) sh[t * VT + i] = k[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (coop > NT) break;
    int n = VT * coop / 2, a0 = (t & ~(coop - 1)) * VT, b0 = a0 + n, diag = (t & (coop - 1)) * VT;
    int m = merge_path(sh + a0, sh + b0, n, diag), a = a0 + m, b = b0 + diag - m;
    KEY ka = sh[a], kb = sh[b];
#pragma unroll
    for (int i = 0; i < VT; ++i) {
      if (b >= b0 + n || (a < b0 && ka <= kb)) { k[i] = ka; ka = sh[++a]; }
      else { k[i] = kb; kb = sh[++b]; }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = t; i < NV; i += NT) out[base + i] = sh[i];
}
