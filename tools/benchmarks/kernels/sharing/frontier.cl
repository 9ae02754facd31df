/* SPDX-License-Identifier: GPL-2.0 */
/* The first work-item to reach a node claims it, and appends it to a queue. */
kernel void frontier(global const uint *edges, global uint *seen, global uint *queue, global uint *length)
{
    uint node = edges[get_global_id(0)];
    if (!seen[node] && !atomic_xchg(&seen[node], 1))
        queue[atomic_inc(length)] = node;
}
