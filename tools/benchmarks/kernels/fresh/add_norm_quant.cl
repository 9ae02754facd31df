/* SPDX-License-Identifier: GPL-2.0 */
#define QK8_1 32
typedef struct { ushort d, s; char qs[QK8_1]; } block_q8_1;
kernel void add_norm_quant(global const float4 * x, global const float4 * res, global const float4 * w, global float4 * res_out,
                           global block_q8_1 * dst, int ne00, float eps, local float * sum) {
    const size_t row = get_group_id(0);
    const int tid = get_local_id(0), nth = get_local_size(0);
    x += row * (ne00/4); res += row * (ne00/4); res_out += row * (ne00/4); dst += row * (ne00/QK8_1);
    float ss = 0.0f;
    for (int i = tid; i < ne00/4; i += nth) { const float4 t = x[i] + res[i]; res_out[i] = t; ss += dot(t, t); }
    sum[tid] = ss;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int s = nth/2; s > 0; s /= 2) { if (tid < s) sum[tid] += sum[tid + s]; barrier(CLK_LOCAL_MEM_FENCE); }
    const float scale = 1.0f / sqrt(sum[0] / ne00 + eps);
    for (int ib = tid; ib < ne00/QK8_1; ib += nth) {
        float4 t[8], am = 0.0f;
        #pragma unroll
        for (int j = 0; j < 8; j++) { t[j] = res_out[8*ib + j] * scale * w[8*ib + j]; am = fmax(am, fabs(t[j])); }
        const float d = fmax(fmax(am.x, am.y), fmax(am.z, am.w)) / 127.0f, id = d != 0.0f ? 1.0f / d : 0.0f;
        int s = 0;
        #pragma unroll
        for (int j = 0; j < 8; j++) {
            const char4 qv = convert_char4_sat_rte(t[j] * id);
            ((global char4 *)dst[ib].qs)[j] = qv;
            s += qv.x + qv.y + qv.z + qv.w;
        }
        vstore_half2((float2)(d, d * s), 0, (global half *)&dst[ib].d);
    }
}
