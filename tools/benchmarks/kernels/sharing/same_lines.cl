/* SPDX-License-Identifier: GPL-2.0 */
/* Every group reads, or writes, the same few lines. */
kernel void same_lines(global float *out, volatile global float *in, int mask, int steps)
{
    float sum = 0;
    for (int s = 0; s < steps; s++) {
#if WRITES
        in[(s * get_local_size(0) + get_local_id(0)) & mask] = s;
#else
        sum += in[(s * get_local_size(0) + get_local_id(0)) & mask];
#endif
    }
    out[get_global_id(0)] = sum;
}
