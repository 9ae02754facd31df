/* SPDX-License-Identifier: GPL-2.0 */
/* Fully connected, group-wise int4 weights stored [K/8][N][4 bytes], half activations. Four outputs per item. */
#define UNPACK(v) (float8)(v.x >> 4, v.x & 15, v.y >> 4, v.y & 15, v.z >> 4, v.z & 15, v.w >> 4, v.w & 15)
#define DOT8(a, b) (dot(a.lo, b.lo) + dot(a.hi, b.hi))
__kernel void w4a16_fc(__global const half *input, __global const uchar *weight, __global const half *scale_zero,
                       __global const half *bias, __global half *output, int K, int N, int tokens) {
  const int n = get_global_id(0) << 2;
  const int tok = get_global_id(1);
  if (n >= N || tok >= tokens) return;
  float4 out = vload_half4(0, bias + n);
  __global const half *in = input + tok * K;
  __global const uchar *w = weight + n * 4;
  for (int g = 0; g < K / GROUP; g++) {
    float8 sz = vload_half8(0, scale_zero + (g * N + n) * 2);
    float4 part = 0;
    float insum = 0;
    for (int k = 0; k < GROUP / 8; k++) {
      float8 a = vload_half8(0, in);
      uchar16 q = vload16(0, w);
      uchar4 q0 = q.s0123, q1 = q.s4567, q2 = q.s89ab, q3 = q.scdef;
      float8 w0 = UNPACK(q0), w1 = UNPACK(q1), w2 = UNPACK(q2), w3 = UNPACK(q3);
      part += (float4)(DOT8(a, w0), DOT8(a, w1), DOT8(a, w2), DOT8(a, w3));
      insum += dot(a.lo + a.hi, (float4)1.0f);
      in += 8;
      w += N * 4;
    }
    out += part * sz.even + insum * sz.odd;
  }
  vstore_half4(out, 0, output + tok * N + n);
}
