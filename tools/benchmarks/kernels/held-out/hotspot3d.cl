/* SPDX-License-Identifier: GPL-2.0 */
/* One heat step of a stacked chip; a work-item walks up a column, keeping three layers in registers. */
__kernel void hotspot3d(__global const float *restrict power, __global const float *restrict in,
                        __global float *restrict out, float4 coef, int nx, int ny, int nz)
{
    int x = get_global_id(0), y = get_global_id(1);
    int plane = nx * ny, c = y * nx + x;
    int west = x > 0 ? -1 : 0, east = x < nx - 1 ? 1 : 0;
    int north = y > 0 ? -nx : 0, south = y < ny - 1 ? nx : 0;
    float below = in[c], here = below;

    for (int z = 0; z < nz; z++, c += plane) {
        float above = z + 1 < nz ? in[c + plane] : here;
        out[c] = coef.w * here + coef.x * (in[c + west] + in[c + east])
               + coef.y * (in[c + north] + in[c + south]) + coef.z * (below + above + 80.0f) + 0.3f * power[c];
        below = here;
        here = above;
    }
}
