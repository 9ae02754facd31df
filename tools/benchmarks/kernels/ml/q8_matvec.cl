/* SPDX-License-Identifier: GPL-2.0 */
// 8-bit weights times 8-bit activations, one output a work-item, for one or more tokens.
// Weights are interleaved by row, 16 bytes at a time; each 32 values share a scale.
static int dot16(char16 a, char16 b)
{
    int16 p = convert_int16(a) * convert_int16(b);
    int8 s = p.lo + p.hi;
    int4 t = s.lo + s.hi;
    return t.x + t.y + t.z + t.w;
}
kernel void q8_matvec(global const char16 *w, global const half *w_scale, global const char16 *x,
                      global const float *x_scale, global float *y, int rows, int blocks)
{
    int row = get_global_id(0), token = get_global_id(1);
    x += token * blocks * 2;
    float acc = 0;
    for (int b = 0; b < blocks; b++) {
        int d = dot16(w[(2 * b) * rows + row], x[2 * b]) + dot16(w[(2 * b + 1) * rows + row], x[2 * b + 1]);
        acc += d * vload_half(b * rows + row, w_scale) * x_scale[token * blocks + b];
    }
    y[token * rows + row] = acc;
}
