/* SPDX-License-Identifier: GPL-2.0 */
/* Adds a bias and applies the tanh form of GELU. */
__kernel void gelu_bias(__global const float *x, __global const float *bias, __global float *y, uint width, uint count)
{
    uint i = get_global_id(0);
    if (i < count) {
        float v = x[i] + bias[i % width];
        y[i] = 0.5f * v * (1.0f + tanh(0.7978845608f * (v + 0.044715f * v * v * v)));
    }
}
