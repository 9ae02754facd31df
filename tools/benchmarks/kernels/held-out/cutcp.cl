/* SPDX-License-Identifier: GPL-2.0 */
/* Coulomb potential with a cut-off on a 3D lattice; each group stages its bin of atoms in local memory. */
__kernel void cutcp(__global const float4 *atoms, __global const int *counts, __global float *lattice,
                    float spacing, float cutoff2)
{
    __local float4 cache[BIN];
    int bin = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    int lid = (get_local_id(2) * 4 + get_local_id(1)) * 8 + get_local_id(0);
    int count = counts[bin];
    float x = get_local_id(0) * spacing, y = get_local_id(1) * spacing, z = get_local_id(2) * spacing;

    for (int i = lid; i < count; i += 128)
        cache[i] = atoms[bin * BIN + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    float energy = 0.0f, inv = 1.0f / cutoff2;
    for (int i = 0; i < count; i++) {
        float dx = cache[i].x - x, dy = cache[i].y - y, dz = cache[i].z - z;
        float r2 = dx * dx + dy * dy + dz * dz;
        if (r2 < cutoff2) {
            float s = 1.0f - r2 * inv;
            energy += cache[i].w * rsqrt(r2) * s * s;
        }
    }
    lattice[bin * 128 + lid] = energy;
}
