/* SPDX-License-Identifier: GPL-2.0 */
/* One stream-and-collide step of a D3Q19 lattice Boltzmann fluid, with bounce-back at solid cells. */
__constant int CX[19] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
__constant int CY[19] = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
__constant int CZ[19] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};
#define CELLS (NX * NY * NZ)
#ifdef AOS
#define SLOT(cell, q) ((cell) * 19 + (q))
#else
#define SLOT(cell, q) ((q) * CELLS + (cell))
#endif

__kernel void lbm_d3q19(__global const float *src, __global float *dst, __global const uchar *kind, float omega)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int cell = (z * NY + y) * NX + x;
    float f[19], rho = 0, ux = 0, uy = 0, uz = 0;

#pragma unroll
    for (int q = 0; q < 19; q++) {
        int from = ((z - CZ[q] + NZ) % NZ * NY + (y - CY[q] + NY) % NY) * NX + (x - CX[q] + NX) % NX;
        f[q] = src[SLOT(from, q)];
        rho += f[q];
        ux += CX[q] * f[q];
        uy += CY[q] * f[q];
        uz += CZ[q] * f[q];
    }
    if (kind[cell] == 0) {
#pragma unroll
        for (int q = 0; q < 19; q++)
            dst[SLOT(cell, q)] = f[q == 0 ? 0 : q & 1 ? q + 1 : q - 1];
        return;
    }
    ux /= rho;
    uy /= rho;
    uz /= rho;
    float base = 1.0f - 1.5f * (ux * ux + uy * uy + uz * uz);
#pragma unroll
    for (int q = 0; q < 19; q++) {
        float w = q == 0 ? 1.0f / 3 : q < 7 ? 1.0f / 18 : 1.0f / 36;
        float cu = CX[q] * ux + CY[q] * uy + CZ[q] * uz;
        dst[SLOT(cell, q)] = f[q] + omega * (w * rho * (base + cu * (3.0f + 4.5f * cu)) - f[q]);
    }
}
