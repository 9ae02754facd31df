/* SPDX-License-Identifier: GPL-2.0 */
__constant sampler_t smp_zero = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
#define CONV(r, s, a, b, c, d) r += a * s.x; r += b * s.y; r += c * s.z; r += d * s.w
float4 hswish(float4 v) { return v * clamp(v * 0.16666667f + 0.5f, 0.0f, 1.0f); }

// shape = (width, height, src slices, dst slices); block 2 x 1 x 2
__kernel void pointwise_tex(__read_only image2d_t src, __global const float4* weights, __global const float4* biases,
                            __write_only image2d_t dst, int4 shape) {
  int X = get_global_id(0) * 2;
  int Y = get_global_id(1);
  int S = get_global_id(2) * 2;
  if (X >= shape.x || Y >= shape.y || S >= shape.w) return;
  float4 r00 = 0.0f, r01 = 0.0f, r10 = 0.0f, r11 = 0.0f;
  __global const float4* f = weights + S * 4 * shape.z;
  int s = 0;
  do {
    float4 s0 = read_imagef(src, smp_zero, (int2)(X, Y * shape.z + s));
    float4 s1 = read_imagef(src, smp_zero, (int2)(X + 1, Y * shape.z + s));
    CONV(r00, s0, f[0], f[1], f[2], f[3]);
    CONV(r01, s1, f[0], f[1], f[2], f[3]);
    CONV(r10, s0, f[4], f[5], f[6], f[7]);
    CONV(r11, s1, f[4], f[5], f[6], f[7]);
    f += 8;
    s += 1;
  } while (s < shape.z);
  write_imagef(dst, (int2)(X, Y * shape.w + S), hswish(r00 + biases[S]));
  if (X + 1 < shape.x) write_imagef(dst, (int2)(X + 1, Y * shape.w + S), hswish(r01 + biases[S]));
  if (S + 1 >= shape.w) return;
  write_imagef(dst, (int2)(X, Y * shape.w + S + 1), hswish(r10 + biases[S + 1]));
  if (X + 1 < shape.x) write_imagef(dst, (int2)(X + 1, Y * shape.w + S + 1), hswish(r11 + biases[S + 1]));
}
