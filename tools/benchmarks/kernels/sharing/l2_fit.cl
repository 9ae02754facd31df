/* SPDX-License-Identifier: GPL-2.0 */
/* Reads, writes or updates buffers that are about the size of the L2. */
kernel void l2_fit(global float4 *out, global const float4 *in)
{
    size_t i = get_global_id(0);
#if MODE == 0
    float4 v = in[i];
    if (v.x + v.y + v.z + v.w == 123.0f)
        out[0] = v;
#elif MODE == 1
    out[i] = 1.0f;
#elif MODE == 2
    out[i] = in[i] + 1.0f;
#else
    out[i] += 1.0f;
#endif
}
