/* SPDX-License-Identifier: GPL-2.0 */
/* The launch's work-groups, and how many of them a core holds at once. */
#ifndef SIM_GRID_H
#define SIM_GRID_H

#include "sim/ir.h"

/*
 * @local:    a work-group's size in each dimension
 * @groups:   the number of work-groups in each dimension
 * @resident: how many groups a core holds at once, which together are called a wave
 * @limit:    the resource that keeps @resident from being more, as the user is told
 */
struct grid {
	uint64_t local[DIMENSIONS], groups[DIMENSIONS];
	uint64_t group_count;
	unsigned int group_items, group_warps;
	unsigned int resident;
	const char *limit;
};

/*
 * Fills in @grid. The local size is the manifest's, or else the one that the kernel requires, or
 * else one that a driver might choose. Fails if the GPU could not launch the kernel.
 */
int grid_plan(struct grid *grid, const struct kernel *kernel, const struct profile *gpu);
/*
 * grid_plan() lets some launches pass that a driver would refuse, since their time still tells
 * something. This fails for those.
 */
int grid_check_start(const struct grid *grid, const struct kernel *kernel,
		     const struct profile *gpu);
/* Returns the most registers that a work-item can have if one of @grid's groups is to fit a core. */
unsigned int most_registers_in_group(const struct grid *grid, const struct profile *gpu);
/* Returns how far @registers can rise before a core holds fewer warps. */
unsigned int most_registers_at_same_occupancy(unsigned int registers, const struct profile *gpu);

#endif
