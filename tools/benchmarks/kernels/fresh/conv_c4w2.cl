/* SPDX-License-Identifier: GPL-2.0 */
#ifdef FP16
#define DT half
#define LD4(i, p) vload_half4(i, p)
#define ST4(v, i, p) vstore_half4(v, i, p)
#else
#define DT float
#define LD4(i, p) vload4(i, p)
#define ST4(v, i, p) vstore4(v, i, p)
#endif
#define MAC(o, v) o = mad((float4)v.x, w0, o); o = mad((float4)v.y, w1, o); o = mad((float4)v.z, w2, o); o = mad((float4)v.w, w3, o)

__kernel void conv_c4w2(__global const DT *input, __global const DT *weight, __global const DT *bias, __global DT *output,
                        __private const int2 in_hw, __private const int in_c4, __private const int2 out_hw,
                        __private const int out_c4, __private const int2 filter, __private const int2 stride,
                        __private const int2 pad) {
    const int wblocks = (out_hw.y + 1) / 2;
    const int oc = get_global_id(0) / wblocks, ow = (get_global_id(0) % wblocks) * 2;
    const int oh = get_global_id(1);
    if (oc >= out_c4 || oh >= out_hw.x) return;
    float4 out0 = LD4(oc, bias), out1 = out0;
    const int iw0 = mad24(ow, stride.y, -pad.y), iw1 = iw0 + stride.y;
    const int ih0 = mad24(oh, stride.x, -pad.x);
    const int fy0 = max(0, -ih0), fy1 = min(filter.x, in_hw.x - ih0);
    for (ushort ic = 0; ic < in_c4; ic++) {
        for (int fy = fy0; fy < fy1; fy++) {
            int woff = (((oc * in_c4 + ic) * filter.x + fy) * filter.y) * 4;
            const int row = (ic * in_hw.x + ih0 + fy) * in_hw.y;
            for (int fx = 0; fx < filter.y; fx++, woff += 4) {
                const int a = iw0 + fx, b = iw1 + fx;
                float4 in0 = (a < 0 || a >= in_hw.y) ? (float4)0 : LD4(row + a, input);
                float4 in1 = (b < 0 || b >= in_hw.y) ? (float4)0 : LD4(row + b, input);
                float4 w0 = LD4(woff, weight), w1 = LD4(woff + 1, weight), w2 = LD4(woff + 2, weight), w3 = LD4(woff + 3, weight);
                MAC(out0, in0);
                MAC(out1, in1);
            }
        }
    }
    const int o = (oc * out_hw.x + oh) * out_hw.y + ow;
    ST4(fmax(out0, 0.0f), o, output);
    if (ow + 1 < out_hw.y) ST4(fmax(out1, 0.0f), o + 1, output);
}
