/* SPDX-License-Identifier: GPL-2.0 */
/* "vector" is WIDTH elements of the type T, or T itself if WIDTH is 1. */
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#if WIDTH == 1
typedef T vector;
#else
typedef T vector __attribute__((ext_vector_type(WIDTH)));
#endif

typedef union {
    vector whole;
    T element[WIDTH];
} elements;

static vector count_from(T first)
{
    elements result;

#pragma unroll
    for (int i = 0; i < WIDTH; i++)
        result.element[i] = first + (T)i;
    return result.whole;
}

static T sum_of(vector value)
{
    const elements parts = {value};
    T sum = parts.element[0];

#pragma unroll
    for (int i = 1; i < WIDTH; i++)
        sum += parts.element[i];
    return sum;
}
