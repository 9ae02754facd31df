/* SPDX-License-Identifier: GPL-2.0 */
// residual add + RMS norm + per-token int8 quantisation
static float2 block_sum_max(float2 v, local float2 *tmp) {
  const uint l = get_local_id(0);
  tmp[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint n = get_local_size(0);
  while (n > 1) {
    n /= 2;
    if (l < n) tmp[l] = (float2)(tmp[l].x + tmp[l + n].x, fmax(tmp[l].y, tmp[l + n].y));
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return tmp[0];
}

kernel void rmsnorm_quant(global const half *x, global const half *res, global const float4 *gamma, global half *res_out,
                          global char4 *q, global float *qscale, uint dim4, float eps, local float2 *tmp) {
  const size_t base = get_group_id(0) * dim4;
  float2 st = 0;
  for (uint i = get_local_id(0); i < dim4; i += get_local_size(0)) {
    float4 v = vload_half4(base + i, x) + vload_half4(base + i, res);
    vstore_half4_rte(v, base + i, res_out);
    float4 a = fabs(v * gamma[i]);
    st.x += dot(v, v);
    st.y = fmax(st.y, fmax(fmax(a.x, a.y), fmax(a.z, a.w)));
  }
  st = block_sum_max(st, tmp);
  const float inv = 1.0f / sqrt(st.x / (4 * dim4) + eps);
  const float s = fmax(st.y * inv, 1e-8f) / 127.0f;
  if (get_local_id(0) == 0) qscale[get_group_id(0)] = s;
  for (uint i = get_local_id(0); i < dim4; i += get_local_size(0))
    q[base + i] = convert_char4_sat_rte(vload_half4(base + i, res_out) * gamma[i] * inv / s);
}
