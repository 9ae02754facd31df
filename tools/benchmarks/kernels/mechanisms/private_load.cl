/* SPDX-License-Identifier: GPL-2.0 */
/* Loads from a private array, at an index that all lanes share or that each has to itself. */
kernel void private_load(global uint *out, int steps, uint scatter, uint hop)
{
    T cells[CELLS];
    uint at = (get_global_id(0) * 2654435761u >> 16) * scatter, sum = 0;
    for (int i = 0; i < CELLS; i++)
        cells[i] = at + i;
    for (int s = 0; s < steps; s++, at += hop)
        sum += cells[at % CELLS];
    out[get_global_id(0)] = sum;
}
