/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Peak arithmetic rate: one chain of dependent multiply-adds on 4-vectors, 16 to a trip of the loop.
 * A work-item does TRIPS * 16 * 4 * 2 operations. T is the scalar type; INTEGER says that it has no mad().
 */
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define JOIN(a, b) a##b
#define VECTOR(type) JOIN(type, 4)
typedef VECTOR(T) vector;

#ifdef INTEGER
typedef int seed_type;
#define STEP(u, v) ((u) * (v) + (u))
#else
typedef float seed_type;
#define STEP(u, v) mad(u, v, u)
#endif

__kernel void peak(__global T *out, seed_type seed)
{
    vector p = (T)seed + (vector)(0, 1, 2, 3);
    vector q = (T)get_local_id(0);

    for (int trip = 0; trip < TRIPS; trip++) {
#pragma unroll
        for (int pair = 0; pair < 8; pair++) {
            p = STEP(q, p);
            q = STEP(p, q);
        }
    }
    out[get_global_id(0)] = q.x + q.y + q.z + q.w;
}
