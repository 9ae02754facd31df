/* SPDX-License-Identifier: GPL-2.0 */
/* x1 += A * y1 and x2 += A' * y2 in one pass, so one walk is along rows and one down columns. */
__kernel void mvt(__global const float *a, __global float *x1, __global float *x2,
                  __global const float *y1, __global const float *y2, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float s1 = x1[i], s2 = x2[i];
#pragma unroll 8
    for (int j = 0; j < n; j++) {
        s1 += a[i * n + j] * y1[j];
        s2 += a[j * n + i] * y2[j];
    }
    x1[i] = s1;
    x2[i] = s2;
}
