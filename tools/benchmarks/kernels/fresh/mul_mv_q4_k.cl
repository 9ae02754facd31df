/* SPDX-License-Identifier: GPL-2.0 */
#define QK_K 256
#define LANES 32
typedef struct { ushort d, dmin; uchar scales[12]; uchar qs[QK_K/2]; } block_q4_K;
static inline void get_scale_min_k4(int j, global const uchar * q, float * d, float * m) {
    if (j < 4) { *d = q[j] & 63; *m = q[j+4] & 63; }
    else { *d = (q[j+4] & 0xF) | ((q[j-4] >> 6) << 4); *m = (q[j+4] >> 4) | ((q[j] >> 6) << 4); }
}
kernel void mul_mv_q4_k(global const block_q4_K * src0, global const float * src1, global float * dst, int ne00, int ne01) {
    local float tmp[N_ROWS][LANES];
    const int lane = get_local_id(0), lr = get_local_id(1), row = get_global_id(1);
    const int nb = ne00 / QK_K, il = lane / 8, ir = lane % 8;
    global const block_q4_K * x = src0 + (size_t)row * nb;
    global const float * y = src1 + 64*il + 4*ir;
    float sumf = 0.0f;
    for (int ib = 0; ib < nb; ++ib, ++x, y += QK_K) {
        const float d = vload_half(0, (global const half *)&x->d), dmin = vload_half(0, (global const half *)&x->dmin);
        float s0, m0, s1, m1;
        get_scale_min_k4(2*il, x->scales, &s0, &m0);
        get_scale_min_k4(2*il + 1, x->scales, &s1, &m1);
        const uchar4 q = *(global const uchar4 *)(x->qs + 32*il + 4*ir);
        const float4 y0 = *(global const float4 *)y, y1 = *(global const float4 *)(y + 32);
        sumf += d * (s0 * dot(convert_float4(q & (uchar)15), y0) + s1 * dot(convert_float4(q >> (uchar)4), y1))
              - dmin * (m0 * (y0.x + y0.y + y0.z + y0.w) + m1 * (y1.x + y1.y + y1.z + y1.w));
    }
    tmp[lr][lane] = sumf;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = LANES/2; s > 0; s >>= 1) {
        if (lane < s) tmp[lr][lane] += tmp[lr][lane + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0 && row < ne01) dst[row] = tmp[lr][0];
}
