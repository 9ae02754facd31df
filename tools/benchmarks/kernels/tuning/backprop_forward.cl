/* SPDX-License-Identifier: GPL-2.0 */
/* Partial sums of a fully connected layer with 16 hidden units, reduced over ROWS inputs a group. */
#define HID 16
__kernel void backprop_forward(__global const float *input, __global const float *weights,
                               __global float *partial, __local float *node, __local float *prod)
{
    int tx = get_local_id(0), ty = get_local_id(1), by = get_group_id(1);
    int unit = by * ROWS + ty + 1; /* unit 0 is the bias */

    if (tx == 0)
        node[ty] = input[unit];
    barrier(CLK_LOCAL_MEM_FENCE);
    prod[ty * HID + tx] = weights[unit * (HID + 1) + tx + 1] * node[ty];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int span = 2; span <= ROWS; span *= 2) {
        if (ty % span == 0)
            prod[ty * HID + tx] += prod[(ty + span / 2) * HID + tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (ty == 0)
        partial[by * HID + tx] = prod[tx];
}
