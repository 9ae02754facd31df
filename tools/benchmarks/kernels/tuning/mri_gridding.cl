/* SPDX-License-Identifier: GPL-2.0 */
/* Spreads non-Cartesian k-space samples over a 3D grid with a Gaussian window, in fixed-point atomics. */
__kernel void mri_gridding(__global const float4 *samples, __global int *grid, int side, int count)
{
    int i = get_global_id(0);
    if (i >= count)
        return;
    float4 s = samples[i];
    float3 p = (s.xyz * 0.5f + 0.5f) * (float)(side - 4) + 1.0f;
    int3 c = convert_int3(p);
    for (int z = c.z - 1; z <= c.z + 1; z++)
        for (int y = c.y - 1; y <= c.y + 1; y++)
            for (int x = c.x - 1; x <= c.x + 1; x++) {
                float3 r = p - (float3)(x, y, z);
                float r2 = dot(r, r);
                if (r2 < 2.25f)
                    atomic_add(grid + (z * side + y) * side + x, (int)(1024.0f * s.w * exp(-r2)));
            }
}
