/* SPDX-License-Identifier: GPL-2.0 */
/* Input transform of Winograd F(2x2, 3x3): each 4x4 patch becomes 16 values, one in each of 16 matrices. */
__kernel void winograd_input(__global const float *in, __global float *v, int size, int planes)
{
    const int side = size / 2, tiles = side * side;
    const int tile = get_global_id(0), c = get_global_id(1);
    if (tile >= tiles)
        return;
    const int x0 = tile % side * 2 - 1, y0 = tile / side * 2 - 1;
    float d[4][4], t[4][4];

    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            int y = y0 + i, x = x0 + j;
            d[i][j] = x >= 0 && x < size && y >= 0 && y < size ? in[(c * size + y) * size + x] : 0.0f;
        }
    for (int j = 0; j < 4; j++) {
        t[0][j] = d[0][j] - d[2][j];
        t[1][j] = d[1][j] + d[2][j];
        t[2][j] = d[2][j] - d[1][j];
        t[3][j] = d[1][j] - d[3][j];
    }
    const int step = planes * tiles;
    v += c * tiles + tile;
    for (int i = 0; i < 4; i++) {
        v[(4 * i + 0) * step] = t[i][0] - t[i][2];
        v[(4 * i + 1) * step] = t[i][1] + t[i][2];
        v[(4 * i + 2) * step] = t[i][2] - t[i][1];
        v[(4 * i + 3) * step] = t[i][1] - t[i][3];
    }
}
