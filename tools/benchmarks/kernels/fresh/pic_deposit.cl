/* SPDX-License-Identifier: GPL-2.0 */
// Particle-in-cell: drift the particles and deposit their charge (cloud-in-cell) on a periodic grid.
void atomic_addf(volatile __global float *addr, float x)
{
  union { uint u; float f; } seen, want;
  uint old;
  seen.f = *addr;
  do {
    old = seen.u;
    want.f = seen.f + x;
    seen.u = atomic_cmpxchg((volatile __global uint *)addr, old, want.u);
  } while (seen.u != old);
}

__kernel void pic_deposit(__global float4 *particle, __global const float4 *velocity, __global float *rho,
                          const float dt, const int count)
{
  const int ip = get_global_id(0);
  if (ip < count) {
    float4 p = particle[ip];
    float3 x = p.xyz + dt * velocity[ip].xyz;
    x -= floor(x);
    particle[ip] = (float4)(x, p.w);
    const float3 g = x * (float)NG, f = g - floor(g);
    const int3 c = convert_int3(g);
    for (int corner = 0; corner < 8; corner++) {
      const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
      const float w = (i ? f.x : 1 - f.x) * (j ? f.y : 1 - f.y) * (k ? f.z : 1 - f.z);
      atomic_addf(&rho[((uint)(c.z + k) % NG * NG + (uint)(c.y + j) % NG) * NG + (uint)(c.x + i) % NG], w * p.w);
    }
  }
}
