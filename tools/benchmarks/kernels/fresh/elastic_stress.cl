/* SPDX-License-Identifier: GPL-2.0 */
#if RAD == 2
__constant float coef[RAD] = {1.125f, -0.0416667f};
#else
__constant float coef[RAD] = {1.1962891f, -0.0797526f, 0.0095703f, -0.0006975f};
#endif
float d_fwd(__global const float *f, long s) { float r = 0; for (int m = 0; m < RAD; m++) r += coef[m] * (f[(m + 1) * s] - f[-m * s]); return r; }
float d_bwd(__global const float *f, long s) { float r = 0; for (int m = 0; m < RAD; m++) r += coef[m] * (f[m * s] - f[-(m + 1) * s]); return r; }
float harmonic(__global const float *mu, long a, long b) { return 4.0f / (1.0f / mu[0] + 1.0f / mu[a] + 1.0f / mu[b] + 1.0f / mu[a + b]); }
/* Staggered-grid stress update with a sponge; the arrays carry a halo of RAD cells. */
__kernel void elastic_stress(__global const float *vx, __global const float *vy, __global const float *vz, __global const float *lambda, __global const float *mu,
                             __global float *sxx, __global float *syy, __global float *szz, __global float *sxy, __global float *sxz, __global float *syz,
                             __global const float *sponge, const int nx, const int ny, const int nz, const float dth)
{
    const int i = get_global_id(0), j = get_global_id(1), k = get_global_id(2);
    if (i >= nx || j >= ny || k >= nz) return;
    const long sy = nx + 2 * RAD, sz = sy * (ny + 2 * RAD), p = (k + RAD) * sz + (j + RAD) * sy + i + RAD;
    const float damp = sponge[i] * sponge[nx + j] * sponge[nx + ny + k];
    const float exx = d_bwd(vx + p, 1), eyy = d_bwd(vy + p, sy), ezz = d_bwd(vz + p, sz);
    const float tr = lambda[p] * (exx + eyy + ezz), m2 = 2.0f * mu[p];
    sxx[p] = damp * (sxx[p] + dth * (tr + m2 * exx));
    syy[p] = damp * (syy[p] + dth * (tr + m2 * eyy));
    szz[p] = damp * (szz[p] + dth * (tr + m2 * ezz));
    sxy[p] = damp * (sxy[p] + dth * harmonic(mu + p, 1, sy) * (d_fwd(vx + p, sy) + d_fwd(vy + p, 1)));
    sxz[p] = damp * (sxz[p] + dth * harmonic(mu + p, 1, sz) * (d_fwd(vx + p, sz) + d_fwd(vz + p, 1)));
    syz[p] = damp * (syz[p] + dth * harmonic(mu + p, sy, sz) * (d_fwd(vy + p, sz) + d_fwd(vz + p, sy)));
}
