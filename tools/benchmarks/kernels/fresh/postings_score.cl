/* SPDX-License-Identifier: GPL-2.0 */
/* Decodes blocks of 128 bit-packed gaps and frequencies, and scores them with BM25. */
#define BLOCK 128
static uint unpack(__global const uint *words, uint i, uint bits)
{
	const uint pos = i * bits, sh = pos & 31;
	uint v = words[pos >> 5] >> sh;
	if (sh + bits > 32) v |= words[(pos >> 5) + 1] << (32 - sh);
	return v & ((1u << bits) - 1);
}
__kernel void postings_score(__global const uint *data, __global const uint *block_offset, __global const uchar *gap_bits, __global const uchar *tf_bits,
	__global const uint *block_base, __global const uchar *norms, __constant float *norm_cache, __global const uint *live,
	__global uint *out_doc, __global float *out_score, uint max_doc, float weight)
{
	__local uint scan[2][BLOCK];
	const size_t b = get_group_id(0);
	const uint t = get_local_id(0), gb = gap_bits[b];
	__global const uint *p = data + block_offset[b];
	int cur = 0;
	scan[0][t] = unpack(p, t, gb) + 1;
	p += gb * (BLOCK / 32);
	const float tf = unpack(p, t, tf_bits[b]) + 1;
	barrier(CLK_LOCAL_MEM_FENCE);
	for (uint d = 1; d < BLOCK; d *= 2) {
		scan[cur ^ 1][t] = scan[cur][t] + (t >= d ? scan[cur][t - d] : 0);
		cur ^= 1;
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	const uint doc = block_base[b] + scan[cur][t];
	float score = 0.0f;
	if (doc < max_doc && (live[doc / 32] >> (doc % 32) & 1))
		score = weight * tf / (tf + norm_cache[norms[doc]]);
	out_doc[b * BLOCK + t] = doc;
	out_score[b * BLOCK + t] = score;
}
