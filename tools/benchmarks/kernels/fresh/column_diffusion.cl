/* SPDX-License-Identifier: GPL-2.0 */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define IDX(i, j, k) (((k) * ny + (j)) * nx + (i))
/* Implicit vertical mixing of an ocean tracer, with Richardson-number dependent diffusivity. */
__kernel void column_diffusion(__global const double *restrict temp, __global const double *restrict u, __global const double *restrict v,
                               __global const int *restrict kbot, __constant double *dz, __global double *restrict temp_new,
                               const int nx, const int ny, const double dt)
{
    const int i = get_global_id(0), j = get_global_id(1);
    if (i >= nx || j >= ny) return;
    const int nk = min(kbot[j * nx + i], NZ);
    if (nk <= 0) return;
    double cp[NZ], dp[NZ], upper = 0.0;
    for (int k = 0; k < nk; k++) {
        double lower = 0.0;
        if (k + 1 < nk) {
            const double h = 0.5 * (dz[k] + dz[k + 1]);
            const double du = u[IDX(i, j, k)] - u[IDX(i, j, k + 1)], dv = v[IDX(i, j, k)] - v[IDX(i, j, k + 1)];
            const double n2 = 9.81 * 2.0e-4 * (temp[IDX(i, j, k)] - temp[IDX(i, j, k + 1)]) * h;
            const double f = 1.0 / (1.0 + 5.0 * fmax(n2, 0.0) / (du * du + dv * dv + 1e-12));
            lower = dt * (n2 < 0.0 ? 0.1 : 1e-5 + 1e-2 * f * f * f) / h;
        }
        const double piv = 1.0 / (dz[k] + upper + lower - (k ? upper * cp[k - 1] : 0.0));
        cp[k] = lower * piv;
        dp[k] = (dz[k] * temp[IDX(i, j, k)] + (k ? upper * dp[k - 1] : 0.0)) * piv;
        upper = lower;
    }
    double t = 0.0;
    for (int k = nk - 1; k >= 0; k--) {
        t = dp[k] + cp[k] * t;
        temp_new[IDX(i, j, k)] = t;
    }
}
