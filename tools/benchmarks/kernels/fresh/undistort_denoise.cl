/* SPDX-License-Identifier: GPL-2.0 */
const sampler_t lin = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Brown-Conrady lens correction followed by a bilateral filter around the source point
kernel void undistort_denoise(read_only image2d_t frame, write_only image2d_t result, float4 k, int radius,
                              float sigmaSpace, float sigmaColor)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    if (any(pos >= get_image_dim(result))) return;
    float2 centre = 0.5f * convert_float2(get_image_dim(frame));
    float2 n = (convert_float2(pos) + 0.5f - centre) / centre.x;
    float r2 = dot(n, n);
    float2 d = n * (1.0f + r2 * (k.x + r2 * k.y));
    d += (float2)(2 * k.z * n.x * n.y + k.w * (r2 + 2 * n.x * n.x), k.z * (r2 + 2 * n.y * n.y) + 2 * k.w * n.x * n.y);
    float2 at = d * centre.x + centre;

    float4 mid = read_imagef(frame, lin, at), total = 0.0f;
    float norm = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            if (dx * dx + dy * dy > radius * radius + 1) continue;
            float4 c = read_imagef(frame, lin, at + (float2)(dx, dy));
            float3 diff = c.xyz - mid.xyz;
            float w = exp(-(dx * dx + dy * dy) / (2 * sigmaSpace * sigmaSpace) - dot(diff, diff) / (2 * sigmaColor * sigmaColor));
            total += w * c;
            norm += w;
        }
    }
    write_imagef(result, pos, total / norm);
}
