/* SPDX-License-Identifier: GPL-2.0 */
/* JPEG-style forward DCT and quantisation of 8x8 blocks, as two small matrix products in local memory. */
__kernel void dct8x8(__global const uchar *picture, __global short *coeffs, __constant float *basis,
                     __constant float *quant, int width)
{
    __local float block[8][8 * BLOCKS], pass[8][8 * BLOCKS];
    int lx = get_local_id(0), v = get_local_id(1);
    int u = lx & 7, first = lx & ~7;
    int at = get_global_id(1) * width + get_global_id(0);

    block[v][lx] = picture[at] - 128.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    float acc = 0.0f;
    for (int k = 0; k < 8; k++)
        acc += basis[v * 8 + k] * block[k][lx];
    pass[v][lx] = acc;
    barrier(CLK_LOCAL_MEM_FENCE);
    acc = 0.0f;
    for (int k = 0; k < 8; k++)
        acc += pass[v][first + k] * basis[u * 8 + k];
    coeffs[at] = convert_short_rte(acc / quant[v * 8 + u]);
}
