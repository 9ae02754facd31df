/* SPDX-License-Identifier: GPL-2.0 */
/* Finite-difference time domain in 2D: updates the magnetic field from the curl of the electric field. */
__kernel void fdtd_hz(__global const REAL *ex, __global const REAL *ey, __global REAL *hz, int nx, int ny)
{
    int j = get_global_id(0), i = get_global_id(1);
    if (i < nx && j < ny)
        hz[i * ny + j] -= (REAL)0.7f * (ex[i * (ny + 1) + j + 1] - ex[i * (ny + 1) + j]
                                      + ey[(i + 1) * ny + j] - ey[i * ny + j]);
}
