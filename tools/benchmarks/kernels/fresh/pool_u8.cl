/* SPDX-License-Identifier: GPL-2.0 */
typedef struct { int in_w, in_h, channels, size, stride, pad; float rescale; } PoolParams;

__kernel void pool_u8(__global const uchar *src, __global uchar *dst, PoolParams p)
{
    const int c  = get_global_id(0) * 8;
    const int ox = get_global_id(1);
    const int oy = get_global_id(2);
    const int xs = max(ox * p.stride - p.pad, 0), xe = min(ox * p.stride - p.pad + p.size, p.in_w);
    const int ys = max(oy * p.stride - p.pad, 0), ye = min(oy * p.stride - p.pad + p.size, p.in_h);
    int8 res = 0;
    for(int y = ys; y < ye; ++y)
    {
        for(int x = xs; x < xe; ++x)
        {
            int8 v = convert_int8(vload8(0, src + (y * p.in_w + x) * p.channels + c));
#if defined(POOL_AVG)
            res += v;
#else
            res = max(res, v);
#endif
        }
    }
#if defined(POOL_AVG)
    const int area = max((xe - xs) * (ye - ys), 1);
    res = (res + area / 2) / area;
#endif
    vstore8(convert_uchar8_sat(convert_float8(res) * p.rescale + 0.5f), 0,
            dst + (oy * get_global_size(1) + ox) * p.channels + c);
}
