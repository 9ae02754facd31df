/* SPDX-License-Identifier: GPL-2.0 */
/* Four chains of one built-in function or conversion, F. */
kernel void builtin(global float *out, float k, int n)
{
    float chains[4] = { 1.5f, 2.5f, 3.5f, 4.5f };
    for (int c = 0; c < 4; c++)
        chains[c] += get_global_id(0) * 1e-6f;
#pragma unroll 1
    for (int s = 0; s < 128; s++) {
        for (int c = 0; c < 4; c++) {
            float x = chains[c];
            chains[c] = fabs(F) * 0.001f + 1.25f;
        }
    }
    out[get_global_id(0)] = chains[0] + chains[1] + chains[2] + chains[3];
}
