/* SPDX-License-Identifier: GPL-2.0 */
/* Mean and standard deviation of each column of a data matrix, in two passes, ahead of a correlation. */
__kernel void correlation_stats(__global float *data, __global float *mean, __global float *stddev,
                                int columns, int rows, float eps)
{
    int j = get_global_id(0);
    if (j < columns) {
        float m = 0.0f, var = 0.0f;
        for (int i = 0; i < rows; i++)
            m += data[i * columns + j];
        m /= rows;
        for (int i = 0; i < rows; i++)
            var += (data[i * columns + j] - m) * (data[i * columns + j] - m);
        var = sqrt(var / rows);
        mean[j] = m;
        stddev[j] = var <= eps ? 1.0f : var;
    }
}
