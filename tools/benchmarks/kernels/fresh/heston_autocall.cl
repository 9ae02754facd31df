/* SPDX-License-Identifier: GPL-2.0 */
#ifdef USE_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif
#define RC(x) ((real)(x))
typedef struct { real v0, kappa, theta, xi, rho, rate, dt, coupon, knock_in; } model_t;
uint4 philox4x32(uint4 c, uint2 k)
{
    for (int r = 0; r < 10; r++) {
        c = (uint4)(mul_hi(0xCD9E8D57u, c.z) ^ c.y ^ k.x, 0xCD9E8D57u * c.z, mul_hi(0xD2511F53u, c.x) ^ c.w ^ k.y, 0xD2511F53u * c.x);
        k += (uint2)(0x9E3779B9u, 0xBB67AE85u);
    }
    return c;
}
__kernel void heston_autocall(__global real *block_sum, __global const real *call_level, const model_t m, const int n_obs, const int steps_per_obs,
                              const uint seed, __local real *work)
{
    const uint path = get_global_id(0), lid = get_local_id(0);
    const real rho_bar = sqrt(1 - m.rho * m.rho);
    real x = 0, v = m.v0, low = 0, pv = -1;
    for (int o = 0; o < n_obs; o++) {
        for (int s = 0; s < steps_per_obs; s++) {
            const uint4 u = philox4x32((uint4)(path, o, s, 0), (uint2)(seed, 17));
            const real r = sqrt(-2 * log(((u.x >> 8) + RC(0.5)) * RC(0x1p-24)));
            real c, sn = sincos(u.y * RC(6.283185307179586 * 0x1p-32), &c);
            const real vp = fmax(v, RC(0)), sd = sqrt(vp * m.dt);
            x += (m.rate - RC(0.5) * vp) * m.dt + sd * r * c;
            v += m.kappa * (m.theta - vp) * m.dt + m.xi * sd * r * (m.rho * c + rho_bar * sn);
            low = fmin(low, x);
        }
        if (exp(x) >= call_level[o]) { pv = (1 + m.coupon * (o + 1)) * exp(-m.rate * m.dt * steps_per_obs * (o + 1)); break; }
    }
    if (pv < 0) pv = (exp(low) < m.knock_in ? fmin(exp(x), RC(1)) : 1) * exp(-m.rate * m.dt * steps_per_obs * n_obs);
    work[lid] = pv;
    for (uint s = get_local_size(0) / 2; s > 0; s >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < s) work[lid] += work[lid + s];
    }
    if (lid == 0) block_sum[get_group_id(0)] = work[0];
}
