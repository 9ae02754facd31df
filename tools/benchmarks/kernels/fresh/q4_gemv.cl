/* SPDX-License-Identifier: GPL-2.0 */
#define QK4_0 32
typedef struct { ushort d; uchar qs[QK4_0 / 2]; } block_q4_0;

inline float block_dot(global const block_q4_0 *b, float sumy, const float *yl, int il) {
    float d = vload_half(0, (global const half *)&b->d);
    global const ushort *qs = (global const ushort *)b + 1 + il / 2;
    float2 acc = 0.f;
    for (int i = 0; i < 8; i += 2) {
        acc.s0 += yl[i] * (qs[i / 2] & 0x000F) + yl[i + 1] * (qs[i / 2] & 0x0F00);
        acc.s1 += yl[i + 8] * (qs[i / 2] & 0x00F0) + yl[i + 9] * (qs[i / 2] & 0xF000);
    }
    return d * (sumy * -8.f + acc.s0 + acc.s1);
}

kernel void q4_gemv(global const void *src0, global const float *y, global float *dst, int ne00, int ne01) {
    local float red[N_DST][WG];
    const int nb = ne00 / QK4_0, tid = get_local_id(0);
    const int first_row = get_group_id(0) * N_DST;
    global const block_q4_0 *x = (global const block_q4_0 *)src0 + (ulong)first_row * nb;
    float yl[16], sumf[N_DST] = {0.f};
    const int ix = tid / 2, il = 8 * (tid % 2);
    global const float *yb = y + ix * QK4_0 + il;
    for (int ib = ix; ib < nb; ib += WG / 2) {
        float sumy = 0;
        for (int i = 0; i < 8; i += 2) {
            sumy += yb[i] + yb[i + 1] + yb[i + 16] + yb[i + 17];
            yl[i] = yb[i];                 yl[i + 1] = yb[i + 1] / 256.f;
            yl[i + 8] = yb[i + 16] / 16.f; yl[i + 9] = yb[i + 17] / 4096.f;
        }
        for (int row = 0; row < N_DST; row++) sumf[row] += block_dot(x + ib + row * nb, sumy, yl, il);
        yb += QK4_0 * (WG / 2);
    }
    for (int row = 0; row < N_DST; row++) red[row][tid] = sumf[row];
    for (int s = WG / 2; s > 0; s >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (tid < s) for (int row = 0; row < N_DST; row++) red[row][tid] += red[row][tid + s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tid < N_DST && first_row + tid < ne01) dst[first_row + tid] = red[tid][0];
}
