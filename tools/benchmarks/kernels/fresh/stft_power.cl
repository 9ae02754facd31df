/* SPDX-License-Identifier: GPL-2.0 */
// Hann window, radix-4 Stockham FFT of N = 4^k points, log power. N/4 items per frame.
typedef float2 cpx;
inline cpx cmul(cpx a, cpx b) { return (cpx)(a.x*b.x - a.y*b.y, a.x*b.y + a.y*b.x); }
inline cpx expi(float a) {
#ifdef FAST_TRIG
  return (cpx)(native_cos(a), native_sin(a));
#else
  float c, s = sincos(a, &c);
  return (cpx)(c, s);
#endif
}

kernel void stft_power(global const short* pcm, global float* spec, int hop) {
  local cpx buf[N];
  const unsigned t = get_local_id(0), frame = get_group_id(0), T = N / 4;
  cpx u[4];
  for (int m = 0; m < 4; m++) {
    unsigned i = t + m*T;
    u[m] = (cpx)(pcm[frame*hop + i] / 32768.f * (.5f - .5f*cospi(2.f*i / N)), 0.f);
  }
  for (unsigned p = 1; p < N; p *= 4) {
    unsigned k = t & (p - 1), j = ((t - k) << 2) + k;
    cpx w = expi(-M_PI_2_F * k / p), w2 = cmul(w, w);
    cpx b = cmul(u[1], w), c = cmul(u[2], w2), d = cmul(u[3], cmul(w, w2));
    cpx v0 = u[0] + c, v1 = u[0] - c, v2 = b + d, v3 = (cpx)(b.y - d.y, d.x - b.x);
    buf[j] = v0 + v2; buf[j + p] = v1 + v3; buf[j + 2*p] = v0 - v2; buf[j + 3*p] = v1 - v3;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int m = 0; m < 4; m++) u[m] = buf[t + m*T];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  spec += frame * (N/2 + 1);
  spec[t] = 10.f * log10(dot(u[0], u[0]) + 1e-10f);
  spec[t + T] = 10.f * log10(dot(u[1], u[1]) + 1e-10f);
  if (t == 0) spec[N/2] = 10.f * log10(dot(u[2], u[2]) + 1e-10f);
}
