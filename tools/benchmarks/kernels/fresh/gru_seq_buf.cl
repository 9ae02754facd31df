/* SPDX-License-Identifier: GPL-2.0 */
#define SIGMOID(x) native_recip(1.0f + native_exp(-(x)))
#define LOADW(i) vload_half(i, w)
// input projections are precomputed; one work-group runs one stream through all its steps
__kernel void gru_seq_buf(__global const float *gatesX, __global const half *recurrent, __global const float *biasN, __global const float *h0,
    __global half *output, __private const int steps) {
    __local float state[HIDDEN];
    const int u = get_local_id(0), b = get_group_id(0);
    float h = h0[b * HIDDEN + u];
    const float bn = biasN[u];
    for (int t = 0; t < steps; ++t) {
        state[u] = h;
        barrier(CLK_LOCAL_MEM_FENCE);
        float r = 0, z = 0, n = bn;
        __global const half *w = recurrent + u;
        for (int k = 0; k < HIDDEN; ++k) {
            const float s = state[k];
            r = mad(s, LOADW(0), r); z = mad(s, LOADW(HIDDEN), z); n = mad(s, LOADW(2 * HIDDEN), n);
            w += 3 * HIDDEN;
        }
        const int o = (b * steps + t) * 3 * HIDDEN + u;
        r = SIGMOID(r + gatesX[o]); z = SIGMOID(z + gatesX[o + HIDDEN]);
        h = mix(tanh(mad(r, n, gatesX[o + 2 * HIDDEN])), h, z);
        vstore_half(h, (b * steps + t) * HIDDEN + u, output);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
