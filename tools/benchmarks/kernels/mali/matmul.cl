/* SPDX-License-Identifier: GPL-2.0 */
/*
 * C (m x n) = A (m x k) * B (k x n), all row-major, in three ways. Work-groups are 16 x 16, and dimension 0 runs
 * along a row of C. m and n are multiples of 64, and k of 16.
 */
#define TILE 16
#define BLOCK 4
#define SPAN (TILE * BLOCK)

/* One result a work-item, straight from global memory. */
__kernel void matmul_naive(__global const float *a, __global const float *b, __global float *c, int n, int k)
{
    const int col = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;

    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

/* One result a work-item, from 16 x 16 tiles in local memory. */
__kernel void matmul_tiled(__global const float *a, __global const float *b, __global float *c, int n, int k)
{
    __local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int col = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;

    for (int base = 0; base < k; base += TILE) {
        a_tile[y][x] = a[row * k + base + x];
        b_tile[y][x] = b[(base + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + col] = sum;
}

/* 4 x 4 results a work-item and 64 x 64 a group, from 64 x 16 and 16 x 64 tiles in local memory. */
__kernel void matmul_blocked(__global const float *a, __global const float *b, __global float *c, int n, int k)
{
    __local float a_tile[SPAN][TILE], b_tile[TILE][SPAN];
    const int x = get_local_id(0), y = get_local_id(1);
    const int left = get_group_id(0) * SPAN, top = get_group_id(1) * SPAN;
    float sum[BLOCK][BLOCK] = {{0.0f}};

    for (int base = 0; base < k; base += TILE) {
#pragma unroll
        for (int s = 0; s < SPAN; s += TILE) {
            a_tile[s + y][x] = a[(top + s + y) * k + base + x];
            b_tile[y][s + x] = b[(base + y) * n + left + s + x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE; i++) {
#pragma unroll
            for (int r = 0; r < BLOCK; r++) {
#pragma unroll
                for (int s = 0; s < BLOCK; s++)
                    sum[r][s] += a_tile[y * BLOCK + r][i] * b_tile[i][x * BLOCK + s];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int r = 0; r < BLOCK; r++) {
#pragma unroll
        for (int s = 0; s < BLOCK; s++)
            c[(top + y * BLOCK + r) * n + left + x * BLOCK + s] = sum[r][s];
    }
}
