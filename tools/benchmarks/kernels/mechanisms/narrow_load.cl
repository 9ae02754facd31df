/* SPDX-License-Identifier: GPL-2.0 */
/* Vectors of bytes or shorts that hit in the L1, through a pointer to the vector or through vload. */
#define JOIN(a, b) a##b
#define WIDE(type, n) JOIN(type, n)
kernel void narrow_load(global WIDE(int, N) *out, global const T *in, int steps, int mask)
{
    int at = get_local_id(0);
    WIDE(int, N) sum = 0;
    for (int s = 0; s < steps; s++) {
#if VLOAD
        sum += WIDE(convert_int, N)(WIDE(vload, N)(at & mask, in));
#else
        sum += WIDE(convert_int, N)(((global const WIDE(T, N) *)in)[at & mask]);
#endif
        at += 32;
    }
    if (sum.x == 123456789)
        out[0] = sum;
}
