/* SPDX-License-Identifier: GPL-2.0 */
/* Escape-time picture of the Mandelbrot set. */
__kernel void mandelbrot(__global uchar4 *picture, float x0, float y0, float step, int limit)
{
    int px = get_global_id(0), py = get_global_id(1);
    float cr = x0 + px * step, ci = y0 + py * step, zr = 0.0f, zi = 0.0f;
    int n = 0;
    while (n < limit && zr * zr + zi * zi <= 4.0f) {
        float t = zr * zr - zi * zi + cr;
        zi = 2.0f * zr * zi + ci;
        zr = t;
        n++;
    }
    picture[py * get_global_size(0) + px] = n == limit ? (uchar4)(0, 0, 0, 255) : (uchar4)(n * 9, n * 5, n * 2, 255);
}
