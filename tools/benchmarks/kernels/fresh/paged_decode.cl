/* SPDX-License-Identifier: GPL-2.0 */
/* Single-token attention over a paged int8 KV cache. Group = (head, sequence), D items. */
#define PAGE 16
__kernel void paged_decode(__global const float *q, __global const char *kc, __global const char *vc,
                           __global const float2 *page_scale, __global const int *table, __global const int *lens,
                           __global half *out, int max_pages, int kv_heads, __local float *score)
{
  __local float qs[D], red[D];
  int t = get_local_id(0), h = get_group_id(0), seq = get_group_id(1), heads = get_num_groups(0);
  int kvh = h * kv_heads / heads, len = min(lens[seq], max_pages * PAGE);
  table += seq * max_pages;
  qs[t] = q[(seq * heads + h) * D + t] * rsqrt((float)D);
  barrier(CLK_LOCAL_MEM_FENCE);

  float mx = -MAXFLOAT;
  for (int p = t; p < len; p += D) {
    int pg = table[p / PAGE];
    __global const char16 *k = (__global const char16 *)(kc + (((size_t)pg * kv_heads + kvh) * PAGE + p % PAGE) * D);
    float16 a = 0;
    for (int i = 0; i < D / 16; i++) a += convert_float16(*k++) * vload16(i, qs);
    float8 b = a.lo + a.hi;
    float s = dot(b.lo + b.hi, (float4)page_scale[pg].x);
    score[p] = s;
    mx = fmax(mx, s);
  }
  red[t] = mx;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < D; i++) mx = fmax(mx, red[i]);
  for (int p = t; p < len; p += D) score[p] = native_exp(score[p] - mx);
  barrier(CLK_LOCAL_MEM_FENCE);

  float acc = 0, den = 0;
  for (int p0 = 0; p0 < len; p0 += PAGE) {
    int pg = table[p0 / PAGE], n = min(PAGE, len - p0);
    __global const char *v = vc + ((size_t)pg * kv_heads + kvh) * PAGE * D + t;
    float part = 0;
    for (int j = 0; j < n; j++, v += D) { part += score[p0 + j] * *v; den += score[p0 + j]; }
    acc += part * page_scale[pg].y;
  }
  vstore_half(acc / den, (seq * heads + h) * D + t, out);
}
