/* SPDX-License-Identifier: GPL-2.0 */
/* Depthwise convolution with folded batch normalisation and hard-swish, in NCHW. */
__kernel void depthwise_nchw(__global const float *restrict in, __global const float *restrict taps,
                             __global const float2 *restrict norm, __global float *restrict out, int size, int channels)
{
    const int x = get_global_id(0), y = get_global_id(1), plane = get_global_id(2);
    const int out_size = size / STRIDE, c = plane % channels;
    if (x >= out_size || y >= out_size)
        return;
    float acc = 0.0f;
#pragma unroll
    for (int j = 0; j < K; j++) {
#pragma unroll
        for (int i = 0; i < K; i++) {
            int sx = x * STRIDE + i - K / 2, sy = y * STRIDE + j - K / 2;
            float v = (uint)sx < (uint)size && (uint)sy < (uint)size ? in[(plane * size + sy) * size + sx] : 0.0f;
            acc = fma(v, taps[(c * K + j) * K + i], acc);
        }
    }
    acc = acc * norm[c].x + norm[c].y;
    out[(plane * out_size + y) * out_size + x] = acc * clamp(acc + 3.0f, 0.0f, 6.0f) / 6.0f;
}
