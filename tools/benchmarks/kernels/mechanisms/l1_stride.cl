/* SPDX-License-Identifier: GPL-2.0 */
/* Loads that hit in the L1 or in local memory. Lane i reads `stride` * (i / `same` % `period`) elements in. */
kernel void l1_stride(global uint *out, global const T *in, int steps, int stride, int same, int period, int hop)
{
    int at = get_local_id(0) % 32 / same % period * stride;
#if LOCAL
    local T table[8192 / sizeof(T)];
    for (int i = get_local_id(0); i < 8192 / sizeof(T); i += get_local_size(0))
        table[i] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global const T *table = in;
#endif
    T sum = 0;
    for (int s = 0; s < steps; s++) {
        sum += table[at];
        at += hop;
    }
    union { T whole; uint words[sizeof(T) / 4]; } parts = { sum };
    uint all = 0;
    for (int i = 0; i < sizeof(T) / 4; i++)
        all += parts.words[i];
    out[get_global_id(0)] = all;
}
