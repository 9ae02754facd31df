/* SPDX-License-Identifier: GPL-2.0 */
/* Groups, or single work-items, take jobs from one counter until none is left. */
kernel void work_queue(global float *out, global uint *next, uint jobs, int steps)
{
    local uint taken;
    for (;;) {
#if BY_GROUP
        barrier(CLK_LOCAL_MEM_FENCE);
        if (!get_local_id(0))
            taken = atomic_add(next, get_local_size(0));
        barrier(CLK_LOCAL_MEM_FENCE);
        uint job = taken + get_local_id(0);
        if (taken >= jobs)
            return;
#else
        uint job = atomic_inc(next);
        if (job >= jobs)
            return;
#endif
        float x = job;
        for (int s = 0; s < steps; s++)
            x = x * x + 0.25f;
        out[job] = x;
    }
}
