/* SPDX-License-Identifier: GPL-2.0 */
/* Direct convolution in NCHW with every size given at run time, one output a work-item. */
__kernel void conv_direct_nchw(__global const float *input, __global const float *filter, __global const float *bias,
                               __global float *output, int total, int in_c, int in_size, int out_c, int out_size,
                               int ksize, int stride, int pad)
{
    int index = get_global_id(0);
    if (index >= total)
        return;
    int ox = index % out_size;
    int oy = index / out_size % out_size;
    int oc = index / out_size / out_size % out_c;
    int n = index / out_size / out_size / out_c;
    float sum = bias[oc];
    for (int c = 0; c < in_c; c++)
        for (int ky = 0; ky < ksize; ky++)
            for (int kx = 0; kx < ksize; kx++) {
                int iy = oy * stride - pad + ky, ix = ox * stride - pad + kx;
                if (iy >= 0 && iy < in_size && ix >= 0 && ix < in_size)
                    sum += input[((n * in_c + c) * in_size + iy) * in_size + ix]
                         * filter[((oc * in_c + c) * ksize + ky) * ksize + kx];
            }
    output[index] = sum;
}
