/* SPDX-License-Identifier: GPL-2.0 */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define NP (NQ * NQ * NQ)
/* Spectral-element Helmholtz operator, one hexahedron for each work-group. */
__kernel __attribute__((reqd_work_group_size(NQ, NQ, 1)))
void sem_helmholtz(__global const double *restrict geo, __global const double *restrict D, __global const double *restrict q,
                   __global double *restrict Aq, const double lambda)
{
    __local double s_D[NQ][NQ], s_q[NQ][NQ], s_r[NQ][NQ], s_s[NQ][NQ];
    const int i = get_local_id(0), j = get_local_id(1), e = get_group_id(0);
    double r_q[NQ], r_A[NQ];
    s_D[j][i] = D[j * NQ + i];
    for (int k = 0; k < NQ; k++) { r_q[k] = q[e * NP + (k * NQ + j) * NQ + i]; r_A[k] = 0.0; }
#pragma unroll
    for (int k = 0; k < NQ; k++) {
        __global const double *g = geo + (size_t)e * 7 * NP + (k * NQ + j) * NQ + i;
        const double g00 = g[0], g01 = g[NP], g02 = g[2 * NP], g11 = g[3 * NP], g12 = g[4 * NP], g22 = g[5 * NP], jw = g[6 * NP];
        s_q[j][i] = r_q[k];
        barrier(CLK_LOCAL_MEM_FENCE);
        double qr = 0.0, qs = 0.0, qt = 0.0;
#pragma unroll
        for (int m = 0; m < NQ; m++) { qr += s_D[i][m] * s_q[j][m]; qs += s_D[j][m] * s_q[m][i]; qt += s_D[k][m] * r_q[m]; }
        s_r[j][i] = g00 * qr + g01 * qs + g02 * qt;
        s_s[j][i] = g01 * qr + g11 * qs + g12 * qt;
        const double gt = g02 * qr + g12 * qs + g22 * qt;
        double a = lambda * jw * r_q[k];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int m = 0; m < NQ; m++) { a += s_D[m][i] * s_r[j][m] + s_D[m][j] * s_s[m][i]; r_A[m] += s_D[k][m] * gt; }
        r_A[k] += a;
    }
    for (int k = 0; k < NQ; k++) Aq[e * NP + (k * NQ + j) * NQ + i] = r_A[k];
}
