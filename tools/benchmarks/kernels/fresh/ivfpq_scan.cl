/* SPDX-License-Identifier: GPL-2.0 */
#define KSUB 256
#define KEEP 4
__kernel void ivfpq_scan(__global const float *queries, __global const float *centroids, __global const float *codebook, __global const int *probes,
	__global const int *list_len, __global const uint4 *codes, __global float *out_dist, __global int *out_id, int list_cap)
{
	__local float lut[M * KSUB];
	__local float resid[M * DSUB];
	const int tid = get_local_id(0), nt = get_local_size(0), q = get_group_id(1);
	const size_t task = q * get_num_groups(0) + get_group_id(0);
	const int list = probes[task];
	for (int i = tid; i < M * DSUB; i += nt) resid[i] = queries[q * M * DSUB + i] - centroids[list * M * DSUB + i];
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int i = tid; i < M * KSUB; i += nt) {
		float s = 0;
		for (int d = 0; d < DSUB; d++) {
			const float x = resid[i / KSUB * DSUB + d] - codebook[(i / KSUB * DSUB + d) * KSUB + i % KSUB];
			s += x * x;
		}
		lut[i] = s;
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	float best[KEEP];
	int ids[KEEP];
	for (int k = 0; k < KEEP; k++) { best[k] = FLT_MAX; ids[k] = -1; }
	const int n = min(list_len[list], list_cap);
	for (int i = tid; i < n; i += nt) {
		__global const uint4 *c = codes + ((size_t)list * list_cap + i) * (M / 16);
		__local const float *t = lut;
		float dist = 0;
#define ACC(w) dist += t[w & 255] + t[KSUB + (w >> 8 & 255)] + t[2 * KSUB + (w >> 16 & 255)] + t[3 * KSUB + (w >> 24)]; t += 4 * KSUB
		for (int m = 0; m < M / 16; m++) { const uint4 v = *c++; ACC(v.x); ACC(v.y); ACC(v.z); ACC(v.w); }
		if (dist >= best[KEEP - 1]) continue;
		int k = KEEP - 1;
		while (k > 0 && best[k - 1] > dist) { best[k] = best[k - 1]; ids[k] = ids[k - 1]; k--; }
		best[k] = dist; ids[k] = list * list_cap + i;
	}
	for (int k = 0; k < KEEP; k++) {
		out_dist[(task * KEEP + k) * nt + tid] = best[k];
		out_id[(task * KEEP + k) * nt + tid] = ids[k];
	}
}
