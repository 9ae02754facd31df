/* SPDX-License-Identifier: GPL-2.0 */
__constant sampler_t SAMPLER = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
#define READ_INPUT(i) \
    int x##i = inW0 + i * stride + kw * dilation; \
    x##i = select(base + x##i, -1, x##i < 0 || x##i >= inW); \
    float4 v##i = read_imagef(input, SAMPLER, (int2)(x##i, y));

__kernel void dwconv_img(__read_only image2d_t input, __read_only image2d_t filter, __read_only image2d_t bias,
                         __write_only image2d_t output, int inH, int inW, int outH, int outW, int c4,
                         int ksize, int stride, int dilation) {
    const int wb = (outW + 3) / 4;
    const int c = get_global_id(0) / wb, ow = (get_global_id(0) % wb) << 2;
    const int hb = get_global_id(1);
    if (c >= c4) return;
    const int pad = (ksize / 2) * dilation;
    float4 o0 = read_imagef(bias, SAMPLER, (int2)(c, 0)), o1 = o0, o2 = o0, o3 = o0;
    const int inW0 = ow * stride - pad, base = mul24(c, inW), batch = hb / outH;
    int h = (hb % outH) * stride - pad;
    for (int kh = 0; kh < ksize; kh++, h += dilation) {
        const int y = select(batch * inH + h, -1, h < 0 || h >= inH);
        for (int kw = 0; kw < ksize; kw++) {
            READ_INPUT(0) READ_INPUT(1) READ_INPUT(2) READ_INPUT(3)
            float4 w = read_imagef(filter, SAMPLER, (int2)(mad24(kh, ksize, kw), c));
            o0 = mad(v0, w, o0); o1 = mad(v1, w, o1); o2 = mad(v2, w, o2); o3 = mad(v3, w, o3);
        }
    }
    const int remain = outW - ow, ox = mad24(c, outW, ow);
    write_imagef(output, (int2)(ox, hb), clamp(o0, 0.f, 6.f));
    if (remain > 1) write_imagef(output, (int2)(ox + 1, hb), clamp(o1, 0.f, 6.f));
    if (remain > 2) write_imagef(output, (int2)(ox + 2, hb), clamp(o2, 0.f, 6.f));
    if (remain > 3) write_imagef(output, (int2)(ox + 3, hb), clamp(o3, 0.f, 6.f));
}
