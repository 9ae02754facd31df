/* SPDX-License-Identifier: GPL-2.0 */
/* Online clustering: what each point would save, or its centre lose, if candidate x became a centre. */
typedef struct { float weight, cost; } Point;

__kernel void streamcluster_gain(__global const Point *points, __global const float *coord,
                                 __global const int *centre, __global float *work, __global char *switches,
                                 __local float *candidate, int num, int dim, int x, int k)
{
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        for (int d = 0; d < dim; d++)
            candidate[d] = coord[d * num + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    float cost = 0.0f;
    for (int d = 0; d < dim; d++)
        cost += (coord[d * num + i] - candidate[d]) * (coord[d * num + i] - candidate[d]);
    cost = cost * points[i].weight / dim - 0.6f * points[i].cost;
    if (cost < 0) {
        switches[i] = 1;
        work[i * (k + 1) + k] = cost;
    } else {
        work[i * (k + 1) + centre[i]] = -cost;
    }
}
