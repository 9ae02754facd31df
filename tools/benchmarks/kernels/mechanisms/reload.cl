/* SPDX-License-Identifier: GPL-2.0 */
/* A chain of loads by one warp. Each follows a store to the same word, or to one that is `beside` it. */
kernel void reload(global uint *data, int steps, int stride, int beside, int zero)
{
    uint at = get_global_id(0) * stride;
    for (int s = 0; s < steps; s++) {
        uint word = data[at];
        data[at + beside] = word;
        at += word & zero;
    }
}
