/* SPDX-License-Identifier: GPL-2.0 */
// Counts token trigrams in an open-addressed table that starts empty: compare-and-swap claims a slot.
kernel void ngram_insert(global const uint *tokens, volatile global uint *keys, volatile global uint *counts, uint mask)
{
    size_t i = get_global_id(0);
    uint key = (tokens[i] * 1000003u + tokens[i + 1]) * 998244353u + tokens[i + 2];
    key = key ? key : 1;
    uint h = key * 0x9e3779b1u;
    h ^= h >> 15;
    for (int probe = 0; probe < 64; probe++) {
        uint slot = (h + probe) & mask, seen = keys[slot];
        if (seen == 0)
            seen = atomic_cmpxchg(keys + slot, 0, key);
        if (seen == 0 || seen == key) {
            atomic_inc(counts + slot);
            return;
        }
    }
}
