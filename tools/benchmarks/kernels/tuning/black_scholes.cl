/* SPDX-License-Identifier: GPL-2.0 */
/* Prices of European call and put options. */
static REAL normal_cdf(REAL x)
{
    return (REAL)0.5f * erfc(-x * (REAL)M_SQRT1_2);
}

__kernel void black_scholes(__global REAL *call, __global REAL *put, __global const REAL *spot,
                            __global const REAL *strike, __global const REAL *years, REAL rate, REAL vol, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        REAL s = spot[i], k = strike[i], t = years[i];
        REAL spread = vol * sqrt(t);
        REAL d1 = (log(s / k) + (rate + vol * vol / 2) * t) / spread;
        REAL discounted = k * exp(-rate * t);
        REAL c = s * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
        call[i] = c;
        put[i] = c - s + discounted;
    }
}
