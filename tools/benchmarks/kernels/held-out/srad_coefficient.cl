/* SPDX-License-Identifier: GPL-2.0 */
/* Speckle-reducing diffusion: four directional derivatives and the diffusion coefficient of each pixel. */
__kernel void srad_coefficient(__global float *img, __global float *dn, __global float *ds, __global float *dw,
                               __global float *de, __global float *coef, int rows, int cols, float q0)
{
    long i = get_global_id(0);
    if (i >= (long)rows * cols)
        return;
    int r = i / cols, c = i % cols;
    float v = img[i];
    float n = img[max(r - 1, 0) * cols + c] - v;
    float s = img[min(r + 1, rows - 1) * cols + c] - v;
    float w = img[r * cols + max(c - 1, 0)] - v;
    float e = img[r * cols + min(c + 1, cols - 1)] - v;

    float grad = (n * n + s * s + w * w + e * e) / (v * v);
    float lap = (n + s + w + e) / v;
    float den = 1 + 0.25 * lap;
    float q = (0.5 * grad - lap * lap / 16.0) / (den * den);
    float k = 1.0 / (1.0 + (q - q0) / (q0 * (1 + q0)));
    if (k < 0)
        k = 0;
    else if (k > 1)
        k = 1;
    dn[i] = n;
    ds[i] = s;
    dw[i] = w;
    de[i] = e;
    coef[i] = k;
}
