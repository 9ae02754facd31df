/* SPDX-License-Identifier: GPL-2.0 */
/* Particle filter: moves each particle by Gaussian noise and weighs it by the pixels under a template. */
static double uniform(uint *state)
{
    *state = *state * 1664525u + 1013904223u;
    return (*state + 0.5) / 4294967296.0;
}

static double normal(uint *state)
{
    double r = sqrt(-2.0 * log(uniform(state)));
    return r * cos(2.0 * M_PI * uniform(state));
}

__kernel void particle_likelihood(__global const double *px, __global const double *py, __global const uint *seeds,
                                  __global const int *shape, __global const uchar *frame,
                                  __global double *weight, int n, int points, int side)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    uint state = seeds[i];
    int x = (int)round(px[i] + 1.0 + 5.0 * normal(&state));
    int y = (int)round(py[i] - 2.0 + 2.0 * normal(&state));
    double sum = 0.0;
    for (int k = 0; k < points; k++) {
        int pixel = frame[clamp(y + shape[2 * k], 0, side - 1) * side + clamp(x + shape[2 * k + 1], 0, side - 1)];
        sum += ((pixel - 100) * (pixel - 100) - (pixel - 228) * (pixel - 228)) / 50.0;
    }
    weight[i] = exp(sum / points / 100.0);
}
