/* SPDX-License-Identifier: GPL-2.0 */
/* Unrolls the patches of a picture into matrix columns, so that a convolution becomes a matrix product. */
__kernel void im2col(const int n, __global const float *image, const int size, const int ksize, const int pad,
                     const int stride, const int out_size, __global float *columns)
{
    for (int index = get_global_id(0); index < n; index += get_global_size(0)) {
        int ox = index % out_size, oy = index / out_size % out_size, c = index / (out_size * out_size);
        int x0 = ox * stride - pad, y0 = oy * stride - pad;
        __global float *col = columns + (c * ksize * ksize * out_size + oy) * out_size + ox;
        for (int y = y0; y < y0 + ksize; y++) {
            for (int x = x0; x < x0 + ksize; x++) {
                *col = x >= 0 && y >= 0 && x < size && y < size ? image[(c * size + y) * size + x] : 0;
                col += out_size * out_size;
            }
        }
    }
}
