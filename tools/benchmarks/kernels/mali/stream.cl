/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Each work-item reads or writes 16 vectors. SPAN neighbouring work-items go through one range of the buffer side by
 * side. So with a SPAN of 1 a work-item's vectors are consecutive, and with the whole grid they are furthest apart.
 */
#include "vector.cl"

#define EACH 16

static uint place(uint step)
{
    const uint item = get_global_id(0);

    return SPAN == ITEMS ? step * SPAN + item : item / SPAN * SPAN * EACH + item % SPAN + step * SPAN;
}

__kernel void stream(__global vector *data, __global T *sums)
{
#ifdef WRITES
    for (uint step = 0; step < EACH; step++)
        data[place(step)] = 0;
#else
    vector sum = 0;

    for (uint step = 0; step < EACH; step++)
        sum += data[place(step)];
    sums[get_global_id(0)] = sum_of(sum);
#endif
}
