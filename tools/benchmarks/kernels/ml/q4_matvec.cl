/* SPDX-License-Identifier: GPL-2.0 */
// y = W x with 4-bit weights: blocks of 32 share a half scale and a half minimum.
// A group of LANES x ROWS work-items does ROWS rows; each lane takes whole blocks.
#define LANES 16
#define ROWS 4
static float dot_word(uint w, float8 x)
{
    const uint8 shifts = (uint8)(0, 4, 8, 12, 16, 20, 24, 28);
    float8 p = convert_float8(((uint8)(w) >> shifts) & 15u) * x;
    float4 h = p.lo + p.hi;
    return h.x + h.y + h.z + h.w;
}
kernel void q4_matvec(global const uint4 *w, global const half *scale_min, global const float8 *x,
                      global const float *block_sums, global float *y, int blocks)
{
    local float part[ROWS][LANES];
    int lane = get_local_id(0), r = get_local_id(1), row = get_global_id(1);
    float acc = 0;
    for (int b = lane; b < blocks; b += LANES) {
        uint4 q = w[row * blocks + b];
        float2 sm = vload_half2(row * blocks + b, scale_min);
        float d = dot_word(q.x, x[4 * b]) + dot_word(q.y, x[4 * b + 1]) +
                  dot_word(q.z, x[4 * b + 2]) + dot_word(q.w, x[4 * b + 3]);
        acc += sm.x * d + sm.y * block_sums[b];
    }
    part[r][lane] = acc;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0) {
        float s = 0;
        for (int i = 0; i < LANES; i++)
            s += part[r][i];
        y[row] = s;
    }
}
