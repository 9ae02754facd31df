/* SPDX-License-Identifier: GPL-2.0 */
/* Looks up one key a work-group in a complete B+ tree; each work-item tests one slot of a node. */
__kernel void btree_find(__global const int *leaf_keys, __global const int *records,
                         __global const int *queries, __global int *answers, int leaves)
{
    __local int chosen;
    int slot = get_local_id(0), q = get_group_id(0);
    int key = queries[q], base = 0;

    for (int span = leaves / ORDER; span > 0; span /= ORDER) {
        int at = base + slot * span;
        if (leaf_keys[at] <= key && key < leaf_keys[at + span])
            chosen = at;
        barrier(CLK_LOCAL_MEM_FENCE);
        base = chosen;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (slot == 0)
        answers[q] = leaf_keys[base] == key ? records[base] : -1;
}
