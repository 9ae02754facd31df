/* SPDX-License-Identifier: GPL-2.0 */
kernel void im2col_f16(global const float *src, global half *dst, long IW, long IH, long IC, long OW, long OH,
                       long KW, long KH, int s0, int s1, int p0, int p1) {
    long i = get_global_id(0);
    if (i >= OW * KW * KH) {
        return;
    }
    long ksize = OW * KH;
    long kx = i / ksize;
    long ky = (i - kx * ksize) / OW;
    long ix = i % OW;
    long oh = get_group_id(1);
    long batch = get_group_id(2) / IC;
    long ic = get_group_id(2) % IC;
    long iiw = ix * s0 + kx - p0;
    long iih = oh * s1 + ky - p1;
    long o = ((batch * OH + oh) * OW + ix) * (IC * KH * KW) + ic * KW * KH + ky * KW + kx;
    if (iih < 0 || iih >= IH || iiw < 0 || iiw >= IW) {
        vstore_half(0.0f, o, dst);
    } else {
        vstore_half(src[((batch * IC + ic) * IH + iih) * IW + iiw], o, dst);
    }
}
