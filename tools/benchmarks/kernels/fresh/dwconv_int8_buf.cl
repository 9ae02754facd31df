/* SPDX-License-Identifier: GPL-2.0 */
#define DEAL_NON_UNIFORM_DIM3(a, b, c) if (a >= gs.x || b >= gs.y || c >= gs.z) { return; }
inline int4 requantize(int4 acc, int4 mult, int4 shift) {
    int4 hi = convert_int4((convert_long4(acc) * convert_long4(mult) + (1L << 30)) >> 31);
    int4 mask = ((int4)1 << shift) - 1;
    return (hi >> shift) - ((hi & mask) > ((mask >> 1) - (hi < 0)));
}
__kernel void dwconv_int8_buf(__private const int4 gs, __global const char *input, __global const char *filter, __global const int *bias,
    __global const int *mult, __global const int *shift, __global char *output, __private const int2 inShape,
    __private const int2 kShape, __private const int stride, __private const int inZero, __private const int outZero) {
    const int c = get_global_id(0), ow = get_global_id(1), oh = get_global_id(2);
    DEAL_NON_UNIFORM_DIM3(c, ow, oh);
    int4 acc = vload4(c, bias);
    const int x0 = ow * stride - kShape.x / 2, y0 = oh * stride - kShape.y / 2;
    for (int kh = 0; kh < kShape.y; kh++) {
        const int ih = y0 + kh;
        if (ih < 0 || ih >= inShape.y) continue;
        for (int kw = 0; kw < kShape.x; kw++) {
            const int iw = x0 + kw;
            if (iw < 0 || iw >= inShape.x) continue;
            int4 v = convert_int4(vload4((ih * inShape.x + iw) * gs.x + c, input)) - inZero;
            acc = mad24(v, convert_int4(vload4((kh * kShape.x + kw) * gs.x + c, filter)), acc);
        }
    }
    acc = requantize(acc, vload4(c, mult), vload4(c, shift)) + outZero;
    vstore4(convert_char4_sat(max(acc, outZero)), (oh * gs.y + ow) * gs.x + c, output);
}
