/* SPDX-License-Identifier: GPL-2.0 */
/* Median of a SIDE x SIDE window of a grey picture, by partial selection sort in a private array. */
#define COUNT (SIDE * SIDE)
__kernel void median_filter(__global const ushort *src, __global ushort *dst, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    ushort window[COUNT];
    int n = 0;
    for (int dy = -SIDE / 2; dy <= SIDE / 2; dy++)
        for (int dx = -SIDE / 2; dx <= SIDE / 2; dx++)
            window[n++] = src[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    for (int i = 0; i <= COUNT / 2; i++) {
        for (int j = i + 1; j < COUNT; j++) {
            ushort lo = min(window[i], window[j]);
            window[j] = max(window[i], window[j]);
            window[i] = lo;
        }
    }
    dst[y * width + x] = window[COUNT / 2];
}
