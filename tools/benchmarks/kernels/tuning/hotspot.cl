/* SPDX-License-Identifier: GPL-2.0 */
/* Advances a chip's temperature map by several time steps inside a local tile with a shrinking halo. */
__kernel void hotspot(__global const float *power, __global const float *t_in, __global float *t_out,
                      int n, int steps, float cap, float rx, float ry, float rz)
{
    __local float temp[2][TILE][TILE];
    int tx = get_local_id(0), ty = get_local_id(1);
    int core = TILE - 2 * steps;
    int x = (int)get_group_id(0) * core - steps + tx;
    int y = (int)get_group_id(1) * core - steps + ty;
    int at = clamp(y, 0, n - 1) * n + clamp(x, 0, n - 1);
    float p = power[at];
    bool live = false;

    temp[0][ty][tx] = t_in[at];
    for (int s = 0; s < steps; s++) {
        int cur = s & 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        live = tx > s && tx < TILE - 1 - s && ty > s && ty < TILE - 1 - s;
        if (live) {
            float t = temp[cur][ty][tx];
            temp[cur ^ 1][ty][tx] = t + cap * (p + (temp[cur][ty - 1][tx] + temp[cur][ty + 1][tx] - 2.0f * t) / ry
                + (temp[cur][ty][tx - 1] + temp[cur][ty][tx + 1] - 2.0f * t) / rx + (80.0f - t) / rz);
        }
    }
    if (live && x < n && y < n)
        t_out[at] = temp[steps & 1][ty][tx];
}
