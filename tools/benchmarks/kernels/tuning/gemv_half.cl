/* SPDX-License-Identifier: GPL-2.0 */
/* Matrix times vector with half-precision weights; each row of the work-group reduces one output. */
__kernel void gemv_half(__global const half *weights, __global const float *x, __global float *y, int cols)
{
    __local float sums[ROWS][LANES];
    const int lane = get_local_id(0), r = get_local_id(1), row = get_global_id(1);
    __global const half *w = weights + (size_t)row * cols;
    float acc = 0.0f;

    for (int i = lane; i < cols / 8; i += LANES) {
        float8 p = vload_half8(i, w) * vload8(i, x);
        float4 s = p.lo + p.hi;
        acc += s.x + s.y + s.z + s.w;
    }
    sums[r][lane] = acc;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0) {
        for (int i = 1; i < LANES; i++)
            acc += sums[r][i];
        y[row] = acc;
    }
}
