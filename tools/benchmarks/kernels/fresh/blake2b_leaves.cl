/* SPDX-License-Identifier: GPL-2.0 */
__constant ulong IV[8] = {0x6a09e667f3bcc908UL, 0xbb67ae8584caa73bUL, 0x3c6ef372fe94f82bUL, 0xa54ff53a5f1d36f1UL,
                          0x510e527fade682d1UL, 0x9b05688c2b3e6c1fUL, 0x1f83d9abfb41bd6bUL, 0x5be0cd19137e2179UL};
__constant uchar SIGMA[10][16] = {
 {0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15}, {14,10,4,8,9,15,13,6,1,12,0,2,11,7,5,3},
 {11,8,12,0,5,2,15,13,10,14,3,6,7,1,9,4}, {7,9,3,1,13,12,11,14,2,6,5,10,4,0,15,8},
 {9,0,5,7,2,4,10,15,14,1,11,12,6,8,3,13}, {2,12,6,10,0,11,8,3,4,13,7,5,15,14,1,9},
 {12,5,1,15,14,13,4,10,0,7,6,3,9,2,8,11}, {13,11,7,14,12,1,3,9,5,0,15,4,8,6,2,10},
 {6,15,14,9,11,3,0,8,12,2,13,7,1,4,10,5}, {10,2,8,4,7,6,1,5,15,11,9,14,3,12,13,0}};
#define ROTR(x, n) rotate((x), (ulong)(64 - (n)))
#define G(i, a, b, c, d) do { \
    v[a] += v[b] + m[SIGMA[r % 10][2*i]];   v[d] = ROTR(v[d] ^ v[a], 32); v[c] += v[d]; v[b] = ROTR(v[b] ^ v[c], 24); \
    v[a] += v[b] + m[SIGMA[r % 10][2*i+1]]; v[d] = ROTR(v[d] ^ v[a], 16); v[c] += v[d]; v[b] = ROTR(v[b] ^ v[c], 63); } while (0)

__kernel void blake2b_leaves(__global const ulong *data, __global ulong4 *digest, const uint blocks)
{
    const size_t leaf = get_global_id(0);
    __global const ulong *p = data + leaf * blocks * 16;
    ulong h[8], m[16], v[16];
    for (int i = 0; i < 8; i++) h[i] = IV[i];
    h[0] ^= 0x01010020;
    for (uint b = 1; b <= blocks; b++) {
        for (int i = 0; i < 16; i++) m[i] = *p++;
        for (int i = 0; i < 8; i++) { v[i] = h[i]; v[i + 8] = IV[i]; }
        v[12] ^= 128UL * b;
        if (b == blocks) v[14] = ~v[14];
#ifdef UNROLL_ROUNDS
#pragma unroll
#endif
        for (int r = 0; r < 12; r++) {
            G(0, 0, 4, 8, 12);  G(1, 1, 5, 9, 13);  G(2, 2, 6, 10, 14); G(3, 3, 7, 11, 15);
            G(4, 0, 5, 10, 15); G(5, 1, 6, 11, 12); G(6, 2, 7, 8, 13);  G(7, 3, 4, 9, 14);
        }
        for (int i = 0; i < 8; i++) h[i] ^= v[i] ^ v[i + 8];
    }
    digest[leaf] = (ulong4)(h[0], h[1], h[2], h[3]);
}
