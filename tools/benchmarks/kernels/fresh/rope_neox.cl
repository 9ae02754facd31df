/* SPDX-License-Identifier: GPL-2.0 */
float yarn_ramp(float lo, float hi, int i) { return 1.0f - clamp((i - lo) / fmax(0.001f, hi - lo), 0.0f, 1.0f); }

kernel void rope_neox(global const half *x, global const int *pos, global half *y, int head_dim, float freq_base,
                      float freq_scale, float ext_factor, float2 corr) {
    const int token = get_group_id(2), head = get_global_id(1);
    const size_t off = (token * get_global_size(1) + head) * head_dim;
    for (int i = get_local_id(0); i < head_dim / 2; i += get_local_size(0)) {
        const float extrap = pos[token] * pow(freq_base, -2.0f * i / head_dim);
        float theta = freq_scale * extrap, mscale = 1.0f;
        if (ext_factor != 0.0f) {
            theta = mix(theta, extrap, yarn_ramp(corr.x, corr.y, i) * ext_factor);
            mscale += 0.1f * log(1.0f / freq_scale);
        }
        const float c = cos(theta) * mscale, s = sin(theta) * mscale;
        const float x0 = vload_half(off + i, x), x1 = vload_half(off + i + head_dim / 2, x);
        vstore_half(x0 * c - x1 * s, off + i, y);
        vstore_half(x0 * s + x1 * c, off + i + head_dim / 2, y);
    }
}
