/* SPDX-License-Identifier: GPL-2.0 */
static float rope_yarn_ramp(float low, float high, int i0) {
    return 1.0f - min(1.0f, max(0.0f, (i0 / 2 - low) / max(0.001f, high - low)));
}
static float2 rope_yarn(float theta_extrap, float freq_scale, float2 corr, int i0, float ext_factor, float mscale) {
    float theta = freq_scale * theta_extrap;
    if (ext_factor != 0.0f) {
        const float r = rope_yarn_ramp(corr.x, corr.y, i0) * ext_factor;
        theta = theta * (1 - r) + theta_extrap * r;
        mscale *= 1.0f + 0.1f * log(1.0f / freq_scale);
    }
    return (float2)(cos(theta), sin(theta)) * mscale;
}
kernel void rope_yarn_store(global const char * src, global char * dst, global const int * pos, ulong nb01, ulong nb02, ulong nb1, ulong nb2,
                            int n_dims, float freq_base, float freq_scale, float ext_factor, float2 corr) {
    const int ic = get_global_id(0), i1 = get_global_id(1), i2 = get_global_id(2);
    global const float * x = (global const float *)(src + i2*nb02 + i1*nb01);
    global half * y = (global half *)(dst + i2*nb2 + i1*nb1);
    if (2*ic >= n_dims) { vstore_half2(vload2(ic, x), ic, y); return; }
    const float theta = (float)pos[i2] * pow(freq_base, -2.0f * ic / n_dims);
    const float2 cs = rope_yarn(theta, freq_scale, corr, 2*ic, ext_factor, 1.0f);
    const float x0 = x[ic], x1 = x[ic + n_dims/2];
    vstore_half(x0*cs.x - x1*cs.y, ic, y);
    vstore_half(x0*cs.y + x1*cs.x, ic + n_dims/2, y);
}
