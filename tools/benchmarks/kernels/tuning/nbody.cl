/* SPDX-License-Identifier: GPL-2.0 */
/* One leapfrog step of all-pairs gravity, with bodies passed through local memory a tile at a time. */
__kernel void nbody(__global const float4 *pos, __global const float4 *vel, __global float4 *new_pos,
                    __global float4 *new_vel, __local float4 *tile, int sources, float dt, float softening)
{
    int gid = get_global_id(0), lid = get_local_id(0), size = get_local_size(0);
    float4 p = pos[gid];
    float3 acc = 0.0f;

    for (int base = 0; base < sources; base += size) {
        tile[lid] = pos[base + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
        for (int j = 0; j < size; j++) {
            float4 q = tile[j];
            float3 r = q.xyz - p.xyz;
            float inv = rsqrt(r.x * r.x + r.y * r.y + r.z * r.z + softening);
            acc += r * (q.w * inv * inv * inv);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float3 v = vel[gid].xyz + acc * dt;
    new_vel[gid] = (float4)(v, 0.0f);
    new_pos[gid] = (float4)(p.xyz + v * dt, p.w);
}
