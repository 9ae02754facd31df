/* SPDX-License-Identifier: GPL-2.0 */
/* Atomics at scattered places. A float is added by a loop of compare-and-exchange. */
kernel void scatter_atomic(global uint *out, volatile global uint *table, uint count, int steps)
{
    uint h = get_global_id(0), sum = 0;
    for (int s = 0; s < steps; s++) {
        h = (h ^ h >> 15) * 0x9e3779b1u + s + 1;
        volatile global uint *cell = table + mul_hi(h * 0x85ebca6bu, count);
#if MODE == 0
        atomic_inc(cell);
#elif MODE == 1
        sum += atomic_add(cell, 3);
#elif MODE == 2
        uint seen = *cell, old;
        do {
            old = seen;
            seen = atomic_cmpxchg(cell, old, as_uint(as_float(old) + 1.0f));
        } while (seen != old);
#else
        *cell = s + 1;
#endif
    }
    out[get_global_id(0)] = sum;
}
