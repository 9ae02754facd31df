/* SPDX-License-Identifier: GPL-2.0 */
/* Euler fluxes through the four faces of each cell of an unstructured mesh; negative neighbours are walls. */
#define GAMMA 1.4f
typedef struct {
    float rho, energy, pressure, sound;
    float3 mom, vel;
} State;

static State load_state(__global const float *vars, int i, int n)
{
    State s;
    s.rho = vars[i];
    s.mom = (float3)(vars[i + n], vars[i + 2 * n], vars[i + 3 * n]);
    s.energy = vars[i + 4 * n] + 4.0f;
    s.vel = s.mom / s.rho;
    s.pressure = (GAMMA - 1.0f) * (s.energy - 0.5f * s.rho * dot(s.vel, s.vel));
    s.sound = sqrt(GAMMA * s.pressure / s.rho);
    return s;
}

__kernel void cfd_flux(__global const int *offsets, __global const float *normals,
                       __global const float *vars, __global float *flux, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    State a = load_state(vars, i, n);
    float f_rho = 0.0f, f_energy = 0.0f;
    float3 f_mom = 0.0f;

    for (int f = 0; f < 4; f++) {
        int nb = i + offsets[i + f * n];
        float3 nrm = (float3)(normals[i + f * n], normals[i + (f + 4) * n], normals[i + (f + 8) * n]);
        if (nb < 0 || nb >= n) {
            f_mom += nrm * a.pressure;
            continue;
        }
        State b = load_state(vars, nb, n);
        float damp = -0.1f * length(nrm) * (length(a.vel) + length(b.vel) + a.sound + b.sound);
        float ua = 0.5f * dot(nrm, a.vel), ub = 0.5f * dot(nrm, b.vel);
        f_rho += damp * (a.rho - b.rho) + ua * a.rho + ub * b.rho;
        f_energy += damp * (a.energy - b.energy) + ua * (a.energy + a.pressure) + ub * (b.energy + b.pressure);
        f_mom += damp * (a.mom - b.mom) + ua * a.mom + ub * b.mom + 0.5f * nrm * (a.pressure + b.pressure);
    }
    flux[i] = f_rho;
    flux[i + n] = f_mom.x;
    flux[i + 2 * n] = f_mom.y;
    flux[i + 3 * n] = f_mom.z;
    flux[i + 4 * n] = f_energy;
}
