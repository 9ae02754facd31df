/* SPDX-License-Identifier: GPL-2.0 */
/* Groups that do next to nothing, so that starting them takes the time. */
kernel void short_groups(global float *out, global const float *in)
{
    size_t i = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
#if BYTES
    local float tile[BYTES / 4];
    tile[get_local_id(0)] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[get_local_id(0) ^ 1];
#else
    out[i] = in[i];
#endif
}
