/* SPDX-License-Identifier: GPL-2.0 */
/* Image writes that stay in the L2. A warp covers rows of `across` lanes, which are `dx` texels apart. */
kernel void texel_write(write_only image2d_t out, int steps, int across, int dx)
{
    int lane = get_local_id(0) % 32, warp = get_global_id(0) / 32;
    int2 at = (int2)(lane % across * dx, (lane / across + warp * (32 / across)) % 1024);
    for (int s = 0; s < steps; s++, at.x += across * dx)
        write_imagef(out, (int2)(at.x % 1024, at.y), (float4)(s));
}
