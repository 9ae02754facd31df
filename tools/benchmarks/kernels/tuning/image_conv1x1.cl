/* SPDX-License-Identifier: GPL-2.0 */
/* Pointwise convolution with activations and weights in images; four pixels and four outputs a work-item. */
__constant sampler_t smp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

__kernel void image_conv1x1(__read_only image2d_t input, __read_only image2d_t weights, __read_only image2d_t bias,
                            __write_only image2d_t output, int width, int in_slices)
{
    const int slice = get_global_id(0) / (width / 4), x = get_global_id(0) % (width / 4) * 4;
    const int y = get_global_id(1);
    float4 acc[4];
    acc[0] = acc[1] = acc[2] = acc[3] = read_imagef(bias, smp, (int2)(slice, 0));

    for (int s = 0; s < in_slices; s++) {
        float4 w0 = read_imagef(weights, smp, (int2)(4 * s, slice));
        float4 w1 = read_imagef(weights, smp, (int2)(4 * s + 1, slice));
        float4 w2 = read_imagef(weights, smp, (int2)(4 * s + 2, slice));
        float4 w3 = read_imagef(weights, smp, (int2)(4 * s + 3, slice));
#pragma unroll
        for (int i = 0; i < 4; i++) {
            float4 v = read_imagef(input, smp, (int2)(s * width + x + i, y));
            acc[i] += v.x * w0 + v.y * w1 + v.z * w2 + v.w * w3;
        }
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        write_imagef(output, (int2)(slice * width + x + i, y), fmax(acc[i], 0.0f));
}
