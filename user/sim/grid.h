/* SPDX-License-Identifier: GPL-2.0 */
/* The launch's work-groups, and how many of them a core holds at once. */
#ifndef SIM_GRID_H
#define SIM_GRID_H

#include "sim/ir.h"

struct grid {
	uint64_t local[DIMENSIONS], groups[DIMENSIONS];
	uint64_t group_count;
	unsigned int group_items, group_warps;
	unsigned int resident; /* groups on a core */
	const char *limit; /* what keeps that from being more */
};

/* Chooses a local size if the manifest has none. Fails if the GPU could not launch the kernel. */
int grid_plan(struct grid *grid, const struct kernel *kernel, const struct profile *gpu);
unsigned int most_registers_at_same_occupancy(unsigned int registers, const struct profile *gpu);

#endif
