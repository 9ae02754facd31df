/* SPDX-License-Identifier: GPL-2.0 */
/* Inserts keys into a table with open addressing, which all groups fill together. */
kernel void table_fill(global const uint *keys, global uint *table, uint mask)
{
    uint key = keys[get_global_id(0)], slot = key * 0x9e3779b1u >> 8;
    for (int probe = 0; probe < 256; probe++, slot++) {
        uint seen = atomic_cmpxchg(&table[slot & mask], 0, key);
        if (!seen || seen == key)
            break;
    }
}
