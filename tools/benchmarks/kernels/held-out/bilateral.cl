/* SPDX-License-Identifier: GPL-2.0 */
/* Edge-preserving bilateral filter of an 8-bit RGBA picture. */
__kernel void bilateral(__global const uchar4 *src, __global uchar4 *dst, int width, int height,
                        int radius, float sigma_space, float sigma_colour)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float4 centre = convert_float4(src[y * width + x]), sum = 0.0f;
    float total = 0.0f;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            float4 p = convert_float4(src[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)]);
            float3 diff = p.xyz - centre.xyz;
            float w = exp(-(dx * dx + dy * dy) / (2 * sigma_space * sigma_space)
                          - dot(diff, diff) / (2 * sigma_colour * sigma_colour));
            sum += w * p;
            total += w;
        }
    }
    dst[y * width + x] = convert_uchar4_sat_rte(sum / total);
}
