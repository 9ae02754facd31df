/* SPDX-License-Identifier: GPL-2.0 */
/* One horizontal level of the integer 5/3 lifting wavelet; low band to the left, high band to the right. */
static inline int mirror(int x, int n)
{
    return x < 0 ? -x : x >= n ? 2 * n - 2 - x : x;
}

__kernel void dwt_lift(__global const int *src, __global int *dst, int width)
{
    __local int line[2 * WG + 4];
    const int lid = get_local_id(0), y = get_global_id(1);
    const int x0 = get_group_id(0) * 2 * WG - 2;

    for (int i = lid; i < 2 * WG + 4; i += WG)
        line[i] = src[y * width + mirror(x0 + i, width)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 2 * lid + 1; i < 2 * WG + 3; i += 2 * WG)
        line[i] -= (line[i - 1] + line[i + 1]) >> 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int c = 2 * lid + 2, x = get_global_id(0);
    dst[y * width + x] = line[c] + ((line[c - 1] + line[c + 1] + 2) >> 2);
    dst[y * width + width / 2 + x] = line[c + 1];
}
