/* SPDX-License-Identifier: GPL-2.0 */
/* One radix-4 Stockham pass of a complex FFT; p is the length of the transforms finished so far. */
static inline float2 cmul(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__kernel void fft_radix4(__global const float2 *x, __global float2 *y, int p)
{
    int quarter = get_global_size(0), i = get_global_id(0), k = i & (p - 1);
    float c, s = sincos(-M_PI_F * k / (2 * p), &c);
    float2 w1 = (float2)(c, s), w2 = cmul(w1, w1), w3 = cmul(w1, w2);
    float2 a0 = x[i], a1 = cmul(x[i + quarter], w1);
    float2 a2 = cmul(x[i + 2 * quarter], w2), a3 = cmul(x[i + 3 * quarter], w3);
    float2 even = a0 + a2, odd = a1 + a3, de = a0 - a2, dn = a1 - a3;

    dn = (float2)(dn.y, -dn.x);
    y += (i - k) * 4 + k;
    y[0] = even + odd;
    y[p] = de + dn;
    y[2 * p] = even - odd;
    y[3 * p] = de - dn;
}
