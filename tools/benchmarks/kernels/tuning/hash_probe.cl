/* SPDX-License-Identifier: GPL-2.0 */
/* Hashes 64-bit keys and probes an open-addressed table of fingerprints until a match or an empty slot (0). */
static ulong scramble(ulong h)
{
    h = (h ^ (h >> 32)) * 0xd6e8feb86659fd93UL;
    h = (h ^ (h >> 32)) * 0xd6e8feb86659fd93UL;
    return h ^ (h >> 32);
}

__kernel void hash_probe(__global const ulong *keys, __global const ushort *table, __global int *found, uint slots)
{
    size_t i = get_global_id(0);
    ulong h = scramble(keys[i]);
    uint slot = h % slots;
    ushort print = 1 + (h >> 60);
    int result = -1;
    for (int tries = 0; tries < 64; tries++) {
        ushort entry = table[slot];
        if (entry == 0)
            break;
        if (entry == print) {
            result = slot;
            break;
        }
        if (++slot == slots)
            slot = 0;
    }
    found[i] = result;
}
