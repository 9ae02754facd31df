/* SPDX-License-Identifier: GPL-2.0 */
#define FIXED_SCALE 1048576.0f
void bspline(float w, float *th)
{
    th[ORDER - 1] = 0.0f; th[1] = w; th[0] = 1.0f - w;
    for (int j = 3; j <= ORDER; j++) {
        const float div = 1.0f / (j - 1);
        th[j - 1] = div * w * th[j - 2];
        for (int k = 1; k < j - 1; k++) th[j - k - 1] = div * ((w + k) * th[j - k - 2] + (j - k - w) * th[j - k - 1]);
        th[0] *= div * (1.0f - w);
    }
}
/* ORDER work-items share an atom, one for each z offset. */
__kernel void pme_spread(__global const float4 *restrict pos, __global const float *restrict charge, __global int *restrict grid,
                         const int n_atoms, const int n, const float recip_box)
{
    for (int w = get_global_id(0); w < n_atoms * ORDER; w += get_global_size(0)) {
        const int atom = w / ORDER, iz = w % ORDER;
        const float q = charge[atom];
        if (q == 0.0f) continue;
        float3 t = pos[atom].xyz * recip_box;
        t = (t - floor(t)) * (float)n;
        const int3 cell = convert_int3(t);
        float tx[ORDER], ty[ORDER], tz[ORDER];
        bspline(t.x - cell.x, tx); bspline(t.y - cell.y, ty); bspline(t.z - cell.z, tz);
        const int z = (cell.z + iz) % n;
        const float qz = q * tz[iz] * FIXED_SCALE;
        for (int ix = 0; ix < ORDER; ix++) {
            int x = cell.x + ix;
            x -= x >= n ? n : 0;
            for (int iy = 0; iy < ORDER; iy++) {
                int y = cell.y + iy;
                y -= y >= n ? n : 0;
                atomic_add(&grid[(x * n + y) * n + z], convert_int_rte(qz * tx[ix] * ty[iy]));
            }
        }
    }
}
