/* SPDX-License-Identifier: GPL-2.0 */
/* 3x3x3 convolution of a volume, with the weights in constant memory. */
__kernel void conv3d_box(__global const float *in, __global float *out, __constant float *w, int n)
{
    size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1)
        return;
    float acc = 0.0f;
    for (int c = 0; c < 3; c++)
        for (int b = 0; b < 3; b++)
            for (int a = 0; a < 3; a++)
                acc += w[(c * 3 + b) * 3 + a] * in[((z + c - 1) * n + y + b - 1) * n + x + a - 1];
    out[(z * n + y) * n + x] = acc;
}
