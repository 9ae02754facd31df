/* SPDX-License-Identifier: GPL-2.0 */
/* A computation, and then one atomic for every `every` work-items, on counters `apart` words apart. */
kernel void atomic_after(global uint *counters, global uint *out, int steps, uint mask, uint apart, uint every)
{
    uint id = get_global_id(0);
    float x = id;
    for (int s = 0; s < steps; s++)
        x = x * 0.999f + 1.0f;
    if (id & (every - 1))
        return;
#if UNIFORM
    uint old = OP(counters, as_uint(x));
#else
    uint old = OP(counters + ((id * 2654435761u >> 12) & mask) * apart, as_uint(x));
#endif
#if USED
    out[id] = old;
#endif
}
