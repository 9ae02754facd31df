/* SPDX-License-Identifier: GPL-2.0 */
// Malvar-He-Cutler demosaic (RGGB), colour matrix and tone curve
#define P(dx, dy) tile[ly + 2 + (dy)][lx + 2 + (dx)]
__kernel void debayer(__global const ushort *raw, __global uchar4 *rgba, __constant float *ccm,
                      __global const uchar *curve, int width, int height, float black)
{
    __local float tile[TH + 4][TW + 4];
    const int lx = get_local_id(0), ly = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
    for (int i = ly * TW + lx; i < (TW + 4) * (TH + 4); i += TW * TH) {
        int r = i / (TW + 4), c = i - r * (TW + 4);
        tile[r][c] = raw[clamp(y - ly + r - 2, 0, height - 1) * width + clamp(x - lx + c - 2, 0, width - 1)] - black;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x >= width || y >= height) return;
    float c = P(0, 0), h1 = P(-1, 0) + P(1, 0), v1 = P(0, -1) + P(0, 1), h2 = P(-2, 0) + P(2, 0), v2 = P(0, -2) + P(0, 2);
    float dg = P(-1, -1) + P(1, -1) + P(-1, 1) + P(1, 1);
    float3 px;
    switch ((y & 1) * 2 + (x & 1)) {
    case 0:  px = (float3)(8 * c, 4 * c + 2 * (h1 + v1) - h2 - v2, 6 * c + 2 * dg - 1.5f * (h2 + v2)); break;
    case 1:  px = (float3)(5 * c + 4 * h1 - h2 - dg + .5f * v2, 8 * c, 5 * c + 4 * v1 - v2 - dg + .5f * h2); break;
    case 2:  px = (float3)(5 * c + 4 * v1 - v2 - dg + .5f * h2, 8 * c, 5 * c + 4 * h1 - h2 - dg + .5f * v2); break;
    default: px = (float3)(6 * c + 2 * dg - 1.5f * (h2 + v2), 4 * c + 2 * (h1 + v1) - h2 - v2, 8 * c);
    }
    px *= 0.125f;
    int3 v = clamp(convert_int3((float3)(dot(px, vload3(0, ccm)), dot(px, vload3(1, ccm)), dot(px, vload3(2, ccm)))), 0, 4095);
    rgba[y * width + x] = (uchar4)(curve[v.x], curve[v.y], curve[v.z], 255);
}
