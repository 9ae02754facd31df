/* SPDX-License-Identifier: GPL-2.0 */
/* Stores to a private array, at an index that all lanes share or that each has to itself. */
kernel void private_store(global uint *out, int steps, uint scatter)
{
    T cells[CELLS];
    uint at = (get_global_id(0) * 2654435761u >> 16) * scatter;
    for (int i = 0; i < CELLS; i++)
        cells[i] = i;
    for (int s = 0; s < steps; s++)
        cells[(at + s) % CELLS] = s;
    T last = cells[(at + steps) % CELLS];
    out[get_global_id(0)] = last;
}
