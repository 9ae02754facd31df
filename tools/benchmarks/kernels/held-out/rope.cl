/* SPDX-License-Identifier: GPL-2.0 */
/* Rotary position embedding: turns pairs of features half a head apart by an angle that grows with position. */
__kernel void rope(__global const float *src, __global const int *positions, __global float *dst,
                   int heads, int head_dim, float base)
{
    int i = get_global_id(0), head = get_global_id(1), token = get_global_id(2);
    float theta = positions[token] * pow(base, -2.0f * i / head_dim);
    float c = cos(theta), s = sin(theta);
    int at = (token * heads + head) * head_dim + i;
    float a = src[at], b = src[at + head_dim / 2];
    dst[at] = a * c - b * s;
    dst[at + head_dim / 2] = a * s + b * c;
}
