/* SPDX-License-Identifier: GPL-2.0 */
/* Each load from a private array finds the next index, and is followed by a store to the same cell. */
kernel void private_update(global uint *out, int steps, uint scatter, uint hop)
{
    uint cells[CELLS], at = (get_global_id(0) * 2654435761u >> 16) * scatter % CELLS;
    for (int i = 0; i < CELLS; i++)
        cells[i] = i + hop;
    for (int s = 0; s < steps; s++) {
        uint next = cells[at];
#if STORES
        cells[at] = next + CELLS;
#endif
        at = next % CELLS;
    }
    out[get_global_id(0)] = at;
}
