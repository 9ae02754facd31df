/* SPDX-License-Identifier: GPL-2.0 */
/* Gram-Schmidt: removes the component along column k of Q from every later column of A. */
__kernel void gramschmidt_project(__global float *a, __global float *r, __global float *q, int k, int m, int n)
{
    int j = get_global_id(0);
    if (j > k && j < n) {
        float proj = 0.0f;
        for (int i = 0; i < m; i++)
            proj += q[i * n + k] * a[i * n + j];
        r[j] = proj;
        for (int i = 0; i < m; i++)
            a[i * n + j] -= q[i * n + k] * proj;
    }
}
