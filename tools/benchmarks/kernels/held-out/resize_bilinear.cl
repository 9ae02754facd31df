/* SPDX-License-Identifier: GPL-2.0 */
/* Bilinear resize of NCHW feature maps, with half-pixel centres. */
__kernel void resize_bilinear(__global const float *src, __global float *dst, int in_w, int in_h, int out_w, int out_h)
{
    int x = get_global_id(0), y = get_global_id(1), c = get_global_id(2);
    if (x >= out_w || y >= out_h)
        return;
    float fx = fmax((x + 0.5f) * in_w / out_w - 0.5f, 0.0f);
    float fy = fmax((y + 0.5f) * in_h / out_h - 0.5f, 0.0f);
    int x0 = (int)fx, y0 = (int)fy;
    int x1 = min(x0 + 1, in_w - 1), y1 = min(y0 + 1, in_h - 1);
    __global const float *p = src + c * in_w * in_h;
    float top = mix(p[y0 * in_w + x0], p[y0 * in_w + x1], fx - x0);
    float bottom = mix(p[y1 * in_w + x0], p[y1 * in_w + x1], fx - x0);
    dst[(c * out_h + y) * out_w + x] = mix(top, bottom, fy - y0);
}
