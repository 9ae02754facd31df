/* SPDX-License-Identifier: GPL-2.0 */
// softmax over the middle axis of [outer][channels][inner]
__kernel void softmax_chan(__global const float* in, __global float* out, const int channels, const int inner)
{
    int i = get_global_id(0);
    int n = get_global_id(1);
    if (i >= inner)
        return;

    __global const float* p = in + (long)n * channels * inner + i;
    __global float* q = out + (long)n * channels * inner + i;

    float top = -FLT_MAX;
    for (int c = 0; c < channels; c++)
        top = max(top, p[c * inner]);

    float sum = 0.0f;
    for (int c = 0; c < channels; c++)
    {
        float e = exp(p[c * inner] - top);
        q[c * inner] = e;
        sum += e;
    }
    for (int c = 0; c < channels; c++)
        q[c * inner] /= sum;
}
