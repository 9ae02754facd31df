/* SPDX-License-Identifier: GPL-2.0 */
/* Each work-item sums its own row, so a warp's lanes are a pitch apart. */
kernel void row_walk(global T *out, global const T *in, int pitch, int count)
{
    global const T *row = in + get_global_id(0) * pitch;
    T sum = 0;
    for (int i = 0; i < count; i++)
        sum += row[i];
    out[get_global_id(0)] = sum;
}
