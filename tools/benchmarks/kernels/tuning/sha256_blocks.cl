/* SPDX-License-Identifier: GPL-2.0 */
/* The SHA-256 compression function over a fixed-length message for each work-item; round constants come as an argument. */
#define ROR(x, n) rotate((uint)(x), (uint)(32 - (n)))
__kernel void sha256_blocks(__global const uint *messages, __constant uint *k, __global uint8 *digests, int blocks)
{
    size_t id = get_global_id(0);
    uint8 state = (uint8)(0x6a09e667u, 0xbb67ae85u, 0x3c6ef372u, 0xa54ff53au,
                          0x510e527fu, 0x9b05688cu, 0x1f83d9abu, 0x5be0cd19u);
    for (int blk = 0; blk < blocks; blk++) {
        uint w[16];
        for (int i = 0; i < 16; i++)
            w[i] = messages[(id * blocks + blk) * 16 + i];
        uint a = state.s0, b = state.s1, c = state.s2, d = state.s3;
        uint e = state.s4, f = state.s5, g = state.s6, h = state.s7;
#pragma unroll
        for (int i = 0; i < 64; i++) {
            if (i >= 16) {
                uint p = w[(i + 1) & 15], q = w[(i + 14) & 15];
                w[i & 15] += (ROR(p, 7) ^ ROR(p, 18) ^ (p >> 3)) + w[(i + 9) & 15] + (ROR(q, 17) ^ ROR(q, 19) ^ (q >> 10));
            }
            uint t1 = h + (ROR(e, 6) ^ ROR(e, 11) ^ ROR(e, 25)) + bitselect(g, f, e) + k[i] + w[i & 15];
            uint t2 = (ROR(a, 2) ^ ROR(a, 13) ^ ROR(a, 22)) + bitselect(a, b, a ^ c);
            h = g; g = f; f = e; e = d + t1;
            d = c; c = b; b = a; a = t1 + t2;
        }
        state += (uint8)(a, b, c, d, e, f, g, h);
    }
    digests[id] = state;
}
