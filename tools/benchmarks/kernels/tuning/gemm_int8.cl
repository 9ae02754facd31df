/* SPDX-License-Identifier: GPL-2.0 */
/* Quantised matrix product of 8-bit activations and transposed weights, requantised to 8 bits. */
static inline int dot4(char4 a, char4 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

__kernel void gemm_int8(__global const char4 *a, __global const char4 *w, __global const float *scales,
                        __global char *out, int n, int k4, int zero_point)
{
    __local char4 at[32][17], wt[32][17];
    int tx = get_local_id(0), ty = get_local_id(1);
    int row = get_group_id(1) * 32, col = get_group_id(0) * 32;
    int4 acc = 0;

    for (int k = 0; k < k4; k += 16) {
        for (int r = ty; r < 32; r += 16) {
            at[r][tx] = a[(row + r) * k4 + k + tx];
            wt[r][tx] = w[(col + r) * k4 + k + tx];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 16; i++) {
            char4 a0 = at[ty][i], a1 = at[ty + 16][i], w0 = wt[tx][i], w1 = wt[tx + 16][i];
            acc += (int4)(dot4(a0, w0), dot4(a0, w1), dot4(a1, w0), dot4(a1, w1));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float2 s = (float2)(scales[col + tx], scales[col + tx + 16]);
    char4 q = convert_char4_sat_rte(convert_float4(acc) * s.xyxy + (float)zero_point);
    out += (row + ty) * n + col + tx;
    out[0] = q.x;
    out[16] = q.y;
    out[16 * n] = q.z;
    out[16 * n + 16] = q.w;
}
