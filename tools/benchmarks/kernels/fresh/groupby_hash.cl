/* SPDX-License-Identifier: GPL-2.0 */
#define EMPTY 0u
#define MAX_PROBES 128
typedef struct { uint key; uint rows; uint total; uint biggest; } Slot;

static inline uint fmix32(uint h) {
    h ^= h >> 16; h *= 0x85ebca6bu;
    h ^= h >> 13; h *= 0xc2b2ae35u;
    return h ^ (h >> 16);
}

// SELECT key, count(*), sum(v), max(v) WHERE day < cutoff GROUP BY key
kernel void groupby_hash(global const uint *keys, global const ushort *values, global const uchar *day,
                         global Slot *table, global uint *overflow, uint mask, uint cutoff) {
    size_t row = get_global_id(0);
    if (day[row] >= cutoff) return;
    uint key = keys[row], at = fmix32(key) & mask;
    int tries = MAX_PROBES;
    while (tries--) {
        global Slot *s = &table[at];
        uint seen = s->key;
        if (seen == EMPTY) seen = atomic_cmpxchg(&s->key, EMPTY, key);
        if (seen == EMPTY || seen == key) {
            atomic_inc(&s->rows);
            atomic_add(&s->total, values[row]);
            atomic_max(&s->biggest, values[row]);
            return;
        }
        at = (at + 1) & mask;
    }
    atomic_inc(overflow);
}
