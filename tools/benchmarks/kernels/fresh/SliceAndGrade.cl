/* SPDX-License-Identifier: GPL-2.0 */
__constant sampler_t kNearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
__constant sampler_t kLinear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
typedef struct { float exposure; float vignette; float lut_scale; float lut_bias; } GradeParams;
float3 LinearToSrgb(float3 c) { return select(1.055f * powr(c, (float3)(1.0f / 2.4f)) - 0.055f, 12.92f * c, c < 0.0031308f); }
__kernel void SliceAndGrade(__read_only image2d_t src, __read_only image3d_t grid_r, __read_only image3d_t grid_g, __read_only image3d_t grid_b,
                            __read_only image3d_t lut, __constant float2* knots, __write_only image2d_t dst, GradeParams params) {
  const int2 p = (int2)(get_global_id(0), get_global_id(1));
  const int2 dim = get_image_dim(dst);
  if (any(p >= dim)) return;
  const float4 rgb1 = (float4)(read_imagef(src, kNearest, p).xyz * params.exposure, 1.0f);
  const float luma = dot(rgb1.xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
  float guide = 0.0f;
  for (int i = 0; i < kKnots; ++i) guide += knots[i].y * fmax(luma - knots[i].x, 0.0f);
  const float2 uv = (convert_float2(p) + 0.5f) / convert_float2(dim);
  const float4 g = (float4)(uv, guide, 0.0f);
  float3 c = (float3)(dot(read_imagef(grid_r, kLinear, g), rgb1), dot(read_imagef(grid_g, kLinear, g), rgb1), dot(read_imagef(grid_b, kLinear, g), rgb1));
  c *= 1.0f - params.vignette * smoothstep(0.3f, 0.75f, length(uv - 0.5f));
  c = LinearToSrgb(clamp(c, 0.0f, 1.0f));
#if kUseLut
  c = read_imagef(lut, kLinear, (float4)(c * params.lut_scale + params.lut_bias, 0.0f)).xyz;
#endif
  write_imagef(dst, p, (float4)(c, 1.0f));
}
