/* SPDX-License-Identifier: GPL-2.0 */
// Each work-item keeps the K largest of its share of the logits in a private binary heap.
kernel void topk_heap(global const float *logits, global float *best, global int *best_at, int n)
{
    int t = get_global_id(0), lanes = get_global_size(0), row = get_global_id(1);
    float key[K];
    int at[K];
    for (int i = 0; i < K; i++) {
        key[i] = -INFINITY;
        at[i] = -1;
    }
    for (int i = t; i < n; i += lanes) {
        float v = logits[(size_t)row * n + i];
        if (v <= key[0])
            continue;
        int hole = 0;
        for (int child = 1; child < K; child = 2 * hole + 1) {
            if (child + 1 < K && key[child + 1] < key[child])
                child++;
            if (key[child] >= v)
                break;
            key[hole] = key[child];
            at[hole] = at[child];
            hole = child;
        }
        key[hole] = v;
        at[hole] = i;
    }
    for (int i = 0; i < K; i++) {
        best[(row * K + i) * lanes + t] = key[i];
        best_at[(row * K + i) * lanes + t] = at[i];
    }
}
