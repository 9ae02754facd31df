/* SPDX-License-Identifier: GPL-2.0 */
/* Great-circle distance from each record to a query point, for a nearest-neighbour search. */
typedef struct { float lat, lng; } Location;

__kernel void nn_distance(__global const Location *records, __global float *km, int count, float lat, float lng)
{
    int i = get_global_id(0);
    if (i >= count)
        return;
    __global const Location *r = records + i;
    float a = sin(radians(r->lat - lat) / 2), b = sin(radians(r->lng - lng) / 2);
    float h = a * a + cos(radians(lat)) * cos(radians(r->lat)) * b * b;
    km[i] = 12742.0f * asin(sqrt(fmin(h, 1.0f)));
}
