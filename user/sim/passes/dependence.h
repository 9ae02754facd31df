/* SPDX-License-Identifier: GPL-2.0 */
/* Which operations of a block must come before which. They are named by position. */
#ifndef SIM_PASSES_DEPENDENCE_H
#define SIM_PASSES_DEPENDENCE_H

#include "sim/ir.h"

/* An operation may be moved ahead of fewer than this many. */
#define SCHEDULING_REACH 768

struct node {
	struct id_list after; /* those that must wait for it */
	uint32_t waits; /* for how many */
	uint32_t latency;
	uint32_t height; /* the longest chain of latencies from it to the block's end */
};

/* One for each of the block's values. */
struct node *find_dependences(const struct kernel *kernel, uint32_t block,
			      const struct profile *gpu);

#endif
