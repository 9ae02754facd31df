/* SPDX-License-Identifier: GPL-2.0 */
/* Covariance matrix of centred data; only the upper triangle is computed, and then mirrored. */
__kernel void covariance(__global const float *data, __global float *cov, int m, int n)
{
    int j2 = get_global_id(0), j1 = get_global_id(1);
    if (j1 >= m || j2 >= m || j2 < j1)
        return;
    float sum = 0.0f;
    for (int i = 0; i < n; i++)
        sum += data[i * m + j1] * data[i * m + j2];
    sum /= n - 1;
    cov[j1 * m + j2] = sum;
    cov[j2 * m + j1] = sum;
}
