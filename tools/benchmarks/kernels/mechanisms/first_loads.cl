/* SPDX-License-Identifier: GPL-2.0 */
/* A short chain of loads, each of which misses the L1, from a buffer or an image. */
#if IMAGE
kernel void first_loads(write_only image2d_t out, read_only image2d_t in, int steps, int hop)
{
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    int2 at = (int2)(get_global_id(0), 0);
    float4 sum = 0;
    for (int s = 0; s < steps; s++) {
        sum += read_imagef(in, nearest, at);
        at.y += hop + as_int(sum.x);
    }
    write_imagef(out, (int2)(get_global_id(0), 0), sum);
}
#else
kernel void first_loads(global float4 *out, global const float4 *in, int steps, int hop)
{
    int at = get_global_id(0);
    float4 sum = 0;
    for (int s = 0; s < steps; s++) {
        sum += in[at];
        at += hop + as_int(sum.x);
    }
    out[get_global_id(0)] = sum;
}
#endif
