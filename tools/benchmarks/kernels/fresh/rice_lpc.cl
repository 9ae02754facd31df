/* SPDX-License-Identifier: GPL-2.0 */
/* Lossless audio decoding: Rice-coded residuals and LPC synthesis, one frame per item. */
struct bitreader { __global const uchar *p, *end; ulong cache; int have; };

static void refill(struct bitreader *br)
{
	while (br->have <= 56) {
		ulong byte = br->p < br->end ? *br->p++ : 0xff;
		br->cache |= byte << (56 - br->have);
		br->have += 8;
	}
}

static uint take(struct bitreader *br, int n)
{
	uint v = br->cache >> (64 - n);
	br->cache <<= n;
	br->have -= n;
	return v;
}

__kernel void rice_lpc(__global const uchar *stream, int frame_bytes, __global const uchar *rice_k,
		       __global const uchar *orders, __global const short *coefs, __global short *pcm, int samples)
{
	int f = get_global_id(0);
	struct bitreader br = { stream + f * frame_bytes, stream + (f + 1) * frame_bytes, 0, 0 };
	int hist[32], c[32], k = clamp((int)rice_k[f], 1, 14), order = min((int)orders[f], 32);

	for (int i = 0; i < 32; i++)
		hist[i] = 0;
	for (int i = 0; i < order; i++)
		c[i] = coefs[f * 32 + i];
	for (int n = 0; n < samples; n++) {
		if (br.have < 32)
			refill(&br);
		int q = min((int)clz(br.cache), 15);
		take(&br, q + 1);
		uint u = q << k | take(&br, k);
		int pred = 0;
		for (int i = 0; i < order; i++)
			pred += c[i] * hist[(n - 1 - i) & 31];
		int s = clamp(((int)(u >> 1) ^ -(int)(u & 1)) + (pred >> 12), -32768, 32767);
		hist[n & 31] = s;
		pcm[f * samples + n] = s;
	}
}
