/* SPDX-License-Identifier: GPL-2.0 */
/* 3x3 convolution on half-precision NHWC4 tensors, two neighbouring pixels and four outputs a work-item. */
static float4 apply(float4 v, float16 w)
{
    return v.x * w.s0123 + v.y * w.s4567 + v.z * w.s89ab + v.w * w.scdef;
}

__kernel void conv3x3_nhwc4(__global const half *src, __global const half *weights, __global half *dst, int4 shape)
{
    const int W = shape.x, H = shape.y, in4 = shape.z, out4 = shape.w;
    const int x = 2 * get_global_id(0), y = get_global_id(1), oc = get_global_id(2);
    if (x >= W || y >= H)
        return;
    float4 left = 0.0f, right = 0.0f;
    for (int ky = 0; ky < 3; ky++) {
        int sy = y + ky - 1;
        if (sy < 0 || sy >= H)
            continue;
        for (int kx = 0; kx < 3; kx++) {
            int sx = x + kx - 1;
            for (int c = 0; c < in4; c++) {
                float16 w = vload_half16((oc * 9 + ky * 3 + kx) * in4 + c, weights);
                if (sx >= 0)
                    left += apply(vload_half4((sy * W + sx) * in4 + c, src), w);
                if (sx + 1 < W)
                    right += apply(vload_half4((sy * W + sx + 1) * in4 + c, src), w);
            }
        }
    }
    vstore_half4(fmax(left, 0.0f), (y * W + x) * out4 + oc, dst);
    vstore_half4(fmax(right, 0.0f), (y * W + x + 1) * out4 + oc, dst);
}
