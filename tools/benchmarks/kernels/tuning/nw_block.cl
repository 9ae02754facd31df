/* SPDX-License-Identifier: GPL-2.0 */
/* Needleman-Wunsch scores of independent blocks, each swept by anti-diagonals in local memory. */
#define AT(r, c) score[(r) * (BLOCK + 1) + (c)]
__kernel void nw_block(__global const int *similarity, __global const int *top, __global const int *left,
                       __global int *out, int cols, int penalty)
{
    __local int score[(BLOCK + 1) * (BLOCK + 1)];
    __local int sim[BLOCK][BLOCK];
    int t = get_local_id(0), b = get_group_id(0);
    int origin = b / (cols / BLOCK) * BLOCK * cols + b % (cols / BLOCK) * BLOCK;

    for (int r = 0; r < BLOCK; r++)
        sim[r][t] = similarity[origin + r * cols + t];
    if (t == 0)
        AT(0, 0) = 0;
    AT(0, t + 1) = top[b * BLOCK + t];
    AT(t + 1, 0) = left[b * BLOCK + t];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int diag = 0; diag < 2 * BLOCK - 1; diag++) {
        int r = diag - t;
        if (r >= 0 && r < BLOCK)
            AT(r + 1, t + 1) = max(AT(r, t) + sim[r][t], max(AT(r + 1, t), AT(r, t + 1)) - penalty);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < BLOCK; r++)
        out[origin + r * cols + t] = AT(r + 1, t + 1);
}
