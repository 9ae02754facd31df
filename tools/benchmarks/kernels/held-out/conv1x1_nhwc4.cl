/* SPDX-License-Identifier: GPL-2.0 */
/* Pointwise convolution with ReLU6 on channels packed in fours; four pixels and four outputs a work-item. */
#define MAC(acc, v) acc = mad(v.x, w0, mad(v.y, w1, mad(v.z, w2, mad(v.w, w3, acc))))
__kernel void conv1x1_nhwc4(__global const float4 *src, __global const float4 *weights, __global const float4 *bias,
                            __global float4 *dst, int pixels, int in4, int out4)
{
    int oc = get_global_id(0), p = get_global_id(1) * 4;
    if (oc >= out4 || p >= pixels)
        return;
    float4 r0 = bias[oc], r1 = r0, r2 = r0, r3 = r0;
    __global const float4 *in = src + p * in4;
    for (int c = 0; c < in4; c++) {
        __global const float4 *w = weights + (c * out4 + oc) * 4;
        float4 w0 = w[0], w1 = w[1], w2 = w[2], w3 = w[3];
        float4 a = in[c], b = in[in4 + c], e = in[2 * in4 + c], f = in[3 * in4 + c];
        MAC(r0, a);
        MAC(r1, b);
        MAC(r2, e);
        MAC(r3, f);
    }
    dst += p * out4 + oc;
    dst[0] = clamp(r0, 0.0f, 6.0f);
    dst[out4] = clamp(r1, 0.0f, 6.0f);
    dst[2 * out4] = clamp(r2, 0.0f, 6.0f);
    dst[3 * out4] = clamp(r3, 0.0f, 6.0f);
}
