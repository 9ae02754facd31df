/* SPDX-License-Identifier: GPL-2.0 */
#define GLOBAL_SIZE_2_DIMS __private const int global_size_dim0, __private const int global_size_dim1,
#define DEAL_NON_UNIFORM_DIM2(a, b) if (a >= global_size_dim0 || b >= global_size_dim1) { return; }
#define RI_F(img, x, y) read_imagef(img, SAMPLER, (int2)(x, y))
#define CALC(i) out##i = mad(in##i.x, w0, out##i); out##i = mad(in##i.y, w1, out##i); out##i = mad(in##i.z, w2, out##i); out##i = mad(in##i.w, w3, out##i);
__constant sampler_t SAMPLER = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
// transposed convolution, NC4HW4; each item makes two outputs of the same phase
__kernel void deconv_2d_img(GLOBAL_SIZE_2_DIMS __read_only image2d_t input, __read_only image2d_t weights, __read_only image2d_t bias,
    __write_only image2d_t output, __private const int2 inShape, __private const int2 outShape, __private const int inBlocks,
    __private const int ksize, __private const int stride, __private const int pad) {
    const int cw = get_global_id(0), oh = get_global_id(1);
    DEAL_NON_UNIFORM_DIM2(cw, oh);
    const int wBlocks = outShape.x >> 1;
    const int oc = cw / wBlocks, wb = cw % wBlocks;
    const int ow = (wb / stride) * 2 * stride + wb % stride;
    float4 out0 = RI_F(bias, oc, 0), out1 = out0;
    for (int ky = (oh + pad) % stride; ky < ksize; ky += stride) {
        int iy = (oh + pad - ky) / stride;
        iy = select(iy, -1, iy >= inShape.y);
        for (int kx = (ow + pad) % stride; kx < ksize; kx += stride) {
            const int ix = (ow + pad - kx) / stride, wy = mad24(mad24(oc, ksize, ky), ksize, kx);
            for (int ic = 0; ic < inBlocks; ++ic) {
                const int base = mad24(ic, inShape.x, ix);
                float4 in0 = RI_F(input, select(base, -1, ix < 0 || ix >= inShape.x), iy);
                float4 in1 = RI_F(input, select(base + 1, -1, ix + 1 < 0 || ix + 1 >= inShape.x), iy);
                float4 w0 = RI_F(weights, (ic << 2), wy), w1 = RI_F(weights, (ic << 2) + 1, wy);
                float4 w2 = RI_F(weights, (ic << 2) + 2, wy), w3 = RI_F(weights, (ic << 2) + 3, wy);
                CALC(0) CALC(1)
            }
        }
    }
#ifdef RELU6
    out0 = clamp(out0, 0.0f, 6.0f); out1 = clamp(out1, 0.0f, 6.0f);
#endif
    write_imagef(output, (int2)(mad24(oc, outShape.x, ow), oh), out0);
    write_imagef(output, (int2)(mad24(oc, outShape.x, ow + stride), oh), out1);
}
