/* SPDX-License-Identifier: GPL-2.0 */
/* Sobel gradient magnitude of an 8-bit grey picture. */
__kernel void sobel(__global const uchar *in, __global uchar *out, uint width, uint height)
{
    uint i = get_global_id(0), x = i % width, y = i / width;
    if (x == 0 || y == 0 || x >= width - 1 || y >= height - 1)
        return;
    __global const uchar *up = in + i - width, *mid = in + i, *down = in + i + width;
    int gx = up[1] - up[-1] + 2 * (mid[1] - mid[-1]) + down[1] - down[-1];
    int gy = down[-1] - up[-1] + 2 * (down[0] - up[0]) + down[1] - up[1];
    out[i] = convert_uchar_sat(0.5f * hypot((float)gx, (float)gy));
}
