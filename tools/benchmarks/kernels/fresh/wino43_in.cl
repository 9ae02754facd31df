/* SPDX-License-Identifier: GPL-2.0 */
// Winograd F(4x4, 3x3): V = Bt d B, NCHW float in, [36][C][tiles] half out
void bt6(float *v, int s)
{
	float d0 = v[0], d1 = v[s], d2 = v[2*s], d3 = v[3*s], d4 = v[4*s], d5 = v[5*s];
	v[0]   = 4.f*d0 - 5.f*d2 + d4;
	v[s]   = -4.f*(d1 + d2) + d3 + d4;
	v[2*s] = 4.f*(d1 - d2) - d3 + d4;
	v[3*s] = 2.f*(d3 - d1) - d2 + d4;
	v[4*s] = 2.f*(d1 - d3) - d2 + d4;
	v[5*s] = 4.f*d1 - 5.f*d3 + d5;
}

kernel void wino43_in(global const float *restrict src, global half *restrict dst, int H, int W, int C)
{
	const size_t tile = get_global_id(0), c = get_global_id(1);
	const int tw = (W + 3) / 4, th = (H + 3) / 4;
	if (tile >= tw * th || c >= C)
		return;
	int x0 = (tile % tw) * 4 - 1, y0 = (tile / tw) * 4 - 1;
	float d[36];
	src += c * H * W;
	for (int i = 0; i < 6; i++)
		for (int j = 0; j < 6; j++) {
			int y = y0 + i, x = x0 + j;
			d[i*6 + j] = (y >= 0 && y < H && x >= 0 && x < W) ? src[y*W + x] : 0.f;
		}
	for (int j = 0; j < 6; j++) bt6(d + j, 6);
	for (int i = 0; i < 6; i++) bt6(d + 6*i, 1);
	for (int k = 0; k < 36; k++)
		vstore_half(d[k], (k * C + c) * tw * th + tile, dst);
}
