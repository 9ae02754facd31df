/* SPDX-License-Identifier: GPL-2.0 */
#define LOAD4(row, col) vload_half4(((row) * shape.x + (col)) * blocks + c, input)
inline float4 bilinear(__global const half *input, int2 shape, int blocks, int c, float y, float x) {
    if (y < -1.0f || y > shape.y || x < -1.0f || x > shape.x) return (float4)0;
    y = clamp(y, 0.0f, shape.y - 1.0f); x = clamp(x, 0.0f, shape.x - 1.0f);
    const int y0 = (int)y, x0 = (int)x, y1 = min(y0 + 1, shape.y - 1), x1 = min(x0 + 1, shape.x - 1);
    const float ly = y - y0, lx = x - x0, hy = 1.0f - ly, hx = 1.0f - lx;
    return hy * hx * LOAD4(y0, x0) + hy * lx * LOAD4(y0, x1) + ly * hx * LOAD4(y1, x0) + ly * lx * LOAD4(y1, x1);
}
__kernel void roi_align_buf(__global const half *input, __global const float2 *centers, __global const float2 *sizes, __global half *output,
    __private const int2 shape, __private const int blocks, __private const int pooled, __private const float spatialScale, __private const int ratio) {
    const int c = get_global_id(0), bin = get_global_id(1), roi = get_global_id(2);
    if (c >= blocks || bin >= pooled * pooled) return;
    const float2 size = sizes[roi] * spatialScale, start = centers[roi] * spatialScale - 0.5f * size - 0.5f, cell = size / (float)pooled;
    const int gx = ratio > 0 ? ratio : (int)ceil(cell.x), gy = ratio > 0 ? ratio : (int)ceil(cell.y);
    const int ph = bin / pooled, pw = bin % pooled;
    float4 sum = 0;
    for (int iy = 0; iy < gy; ++iy)
        for (int ix = 0; ix < gx; ++ix)
            sum += bilinear(input, shape, blocks, c, start.y + (ph + (iy + 0.5f) / gy) * cell.y, start.x + (pw + (ix + 0.5f) / gx) * cell.x);
    vstore_half4(sum / (float)max(gx * gy, 1), (roi * pooled * pooled + bin) * blocks + c, output);
}
