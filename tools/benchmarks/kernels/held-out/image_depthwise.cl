/* SPDX-License-Identifier: GPL-2.0 */
/* Depthwise convolution on an image of stacked channel slices; the sampler's border supplies the side padding. */
__constant sampler_t zero_edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

__kernel void image_depthwise(__read_only image2d_t src, __global const float4 *taps, __write_only image2d_t dst,
                              int4 size, int ksize)
{
    int X = get_global_id(0), Y = get_global_id(1), S = get_global_id(2);
    if (X >= size.x || Y >= size.y || S >= size.z)
        return;
    float4 r = 0.0f;
    int tap = S * ksize * ksize;
    for (int ky = 0; ky < ksize; ky++) {
        int y = Y + (ky - ksize / 2) * size.w;
        int row = y < 0 || y >= size.y ? -1 : S * size.y + y;
        for (int kx = 0; kx < ksize; kx++)
            r += read_imagef(src, zero_edge, (int2)(X + (kx - ksize / 2) * size.w, row)) * taps[tap++];
    }
    write_imagef(dst, (int2)(X, S * size.y + Y), clamp(r, 0.0f, 6.0f));
}
