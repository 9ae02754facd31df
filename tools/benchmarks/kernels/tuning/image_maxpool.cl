/* SPDX-License-Identifier: GPL-2.0 */
/* Max pooling with stride 2 on a tensor whose channel slices lie side by side in an image. */
const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void image_maxpool(read_only image2d_t in, write_only image2d_t out, int in_width, int out_width)
{
    int slice = get_global_id(0), x = get_global_id(1), y = get_global_id(2);
    float4 best = -FLT_MAX;
    for (int j = 0; j < WINDOW; j++)
        for (int i = 0; i < WINDOW; i++)
            best = fmax(best, read_imagef(in, edge, (int2)(mad24(slice, in_width, min(2 * x + i, in_width - 1)), 2 * y + j)));
    write_imagef(out, (int2)(mad24(slice, out_width, x), y), best);
}
