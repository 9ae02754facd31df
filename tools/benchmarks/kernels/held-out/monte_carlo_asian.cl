/* SPDX-License-Identifier: GPL-2.0 */
/* Monte Carlo payoff of an Asian option, with xorshift random numbers and Box-Muller normals. */
typedef struct { uint a, b; } Rng;

float next_uniform(Rng *r)
{
    uint t = r->a ^ (r->a << 10);
    r->a = r->b;
    r->b = r->b ^ (r->b >> 10) ^ t ^ (t >> 13);
    return ((r->b >> 8) + 1) * 0x1p-24f;
}

__kernel void monte_carlo_asian(__global const uint2 *seeds, __global float *payoff, int paths, int steps,
                                float spot, float strike, float drift, float vol)
{
    int id = get_global_id(0);
    Rng rng = {seeds[id].x, seeds[id].y};
    float total = 0.0f;
    for (int p = 0; p < paths; p++) {
        float price = spot, sum = 0.0f;
        for (int s = 0; s < steps; s += 2) {
            float radius = sqrt(-2.0f * log(next_uniform(&rng)));
            float angle = 2.0f * M_PI_F * next_uniform(&rng);
            price *= exp(drift + vol * radius * cos(angle));
            sum += price;
            price *= exp(drift + vol * radius * sin(angle));
            sum += price;
        }
        total += fmax(sum / steps - strike, 0.0f);
    }
    payoff[id] = total / paths;
}
