/* SPDX-License-Identifier: GPL-2.0 */
// Accumulates raw Bayer frames with an anisotropic Gaussian steered by the local structure tensor.
typedef struct { float black; float inv_range; float k_detail; float k_denoise; } MergeParams;
float3 InverseCovariance(float4 tensor, MergeParams mp) {
  const float a = tensor.x, b = tensor.y, c = (2.0f * tensor.z - 1.0f) * sqrt(a * b);
  const float root = hypot(0.5f * (a - b), c), l1 = 0.5f * (a + b) + root;
  const float aniso = 1.0f + sqrt(2.0f * root / (a + b + 1e-6f));
  const float flat = clamp(1.0f - sqrt(l1), 0.0f, 1.0f);
  const float k1 = mp.k_detail * mix(1.0f / aniso, mp.k_denoise, flat), k2 = mp.k_detail * mix(2.0f * aniso, mp.k_denoise, flat);
  const float2 e = normalize((float2)(c + 1e-6f, l1 - a));
  const float i1 = 1.0f / (k1 * k1), i2 = 1.0f / (k2 * k2);
  return (float3)(i1 * e.x * e.x + i2 * e.y * e.y, (i1 - i2) * e.x * e.y, i1 * e.y * e.y + i2 * e.x * e.x);
}
__kernel void SuperResMerge(const __global ushort* raw, const __global float2* flow, const __global uchar* robustness, const __global half* tensors,
                            __global half* out, int width, int height, int frames, MergeParams mp) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  const int quad = (y / 2) * (width / 2) + x / 2;
  const float3 omega = InverseCovariance(vload_half4(quad, tensors), mp);
  float num[3] = {0, 0, 0}, den[3] = {1e-6f, 1e-6f, 1e-6f};
  for (int f = 0; f < frames; ++f) {
    const float trust = robustness[f * (width * height / 4) + quad] / 255.0f;
    if (trust < 0.1f) continue;
    const float2 pos = (float2)(x, y) + flow[(f * (height / 16) + y / 16) * (width / 16) + x / 16];
    const int2 c = clamp(convert_int2_rte(pos), (int2)(1), (int2)(width - 2, height - 2));
    const __global ushort* frame = raw + (size_t)f * width * height;
    for (int j = -1; j <= 1; ++j) {
      for (int i = -1; i <= 1; ++i) {
        const int sx = c.x + i, sy = c.y + j, channel = (sx & 1) + (sy & 1);
        const float dx = sx - pos.x, dy = sy - pos.y;
        const float w = trust * exp(-0.5f * (omega.x * dx * dx + 2.0f * omega.y * dx * dy + omega.z * dy * dy));
        num[channel] += w * (frame[sy * width + sx] - mp.black) * mp.inv_range;
        den[channel] += w;
      }
    }
  }
  vstore_half4((float4)(num[0] / den[0], num[1] / den[1], num[2] / den[2], 1.0f), y * width + x, out);
}
