/* SPDX-License-Identifier: GPL-2.0 */
/* Image reads. A warp covers rows of `across` lanes, which are `dx` and `dy` texels apart. */
kernel void texel_read(global float4 *out, read_only image2d_t in, int steps, int across, int dx, int dy, int hop, int warp_dy)
{
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    int lane = get_local_id(0) % 32, warp = get_global_id(0) / 32 % 1024;
    int2 at = (int2)(lane % across * dx, lane / across * dy + warp * warp_dy);
    float4 sum = 0;
    for (int s = 0; s < steps; s++, at.x += hop)
        sum += read_imagef(in, nearest, at);
    if (sum.x + sum.y + sum.z + sum.w == -1)
        out[0] = sum;
}
