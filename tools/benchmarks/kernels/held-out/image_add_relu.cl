/* SPDX-License-Identifier: GPL-2.0 */
/* Residual addition with a per-channel scale and ReLU, on tensors whose channel slices lie side by side in images. */
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

__kernel void image_add_relu(__read_only image2d_t a, __read_only image2d_t b, __read_only image2d_t scale,
                             __write_only image2d_t out, int width)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    if (pos.x >= get_image_width(out) || pos.y >= get_image_height(out))
        return;
    float4 s = read_imagef(scale, nearest, (int2)(pos.x / width, 0));
    write_imagef(out, pos, fmax(mad(read_imagef(a, nearest, pos), s, read_imagef(b, nearest, pos)), 0.0f));
}
