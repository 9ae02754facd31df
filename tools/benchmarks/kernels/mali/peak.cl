/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One chain of dependent multiply-adds on vectors, with 2 * PAIRS of them in a trip of the loop. A work-item does
 * STEPS multiply-adds of single elements. MAD may name a built-in that does them.
 */
#include "vector.cl"

#ifndef MAD
#define MAD(a, b, c) ((a) * (b) + (c))
#endif
#ifndef RESULT
#define RESULT T
#endif

__kernel void peak(__global RESULT *out, int seed)
{
    vector p = count_from(seed);
    vector q = (T)get_local_id(0);

    for (int trip = 0; trip < STEPS / (2 * PAIRS * WIDTH); trip++) {
#pragma unroll
        for (int pair = 0; pair < PAIRS; pair++) {
            p = MAD(q, p, q);
            q = MAD(p, q, p);
        }
    }
    out[get_global_id(0)] = sum_of(q);
}
