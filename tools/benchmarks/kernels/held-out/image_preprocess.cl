/* SPDX-License-Identifier: GPL-2.0 */
/* Resizes a camera frame with the sampler's bilinear filter and writes a normalised planar tensor. */
__constant sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void image_preprocess(__read_only image2d_t frame, __global float *tensor, int2 size, float4 mean, float4 inv_std)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= size.x || y >= size.y)
        return;
    float2 uv = ((float2)(x, y) + 0.5f) / convert_float2(size);
    float4 rgb = (read_imagef(frame, linear, uv) - mean) * inv_std;
    int plane = size.x * size.y, at = y * size.x + x;
    tensor[at] = rgb.x;
    tensor[at + plane] = rgb.y;
    tensor[at + 2 * plane] = rgb.z;
}
