/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The dependence graph of a block, which says what the scheduler may reorder. A node is named by
 * its value's position in the block.
 */
#ifndef SIM_PASSES_DEPENDENCE_H
#define SIM_PASSES_DEPENDENCE_H

#include "sim/ir.h"

/* The scheduler moves an operation ahead of fewer than this many others, which bounds its time. */
#define SCHEDULING_REACH 768

struct dag_node {
	struct id_list after; /* the nodes that must wait for this one */
	uint32_t waits; /* how many nodes this one waits for */
	uint32_t latency;
	uint32_t height; /* the longest chain of latencies from it to the block's end */
	uint32_t needed_at; /* its position, or for a load that of its first use */
	bool starts_far_load; /* it is a far load (see below), or one waits for it */
};

/* Returns an array with a node for each of the block's values. */
struct dag_node *find_dependences(const struct kernel *kernel, uint32_t block,
				  const struct profile *gpu);

/* Whether the value is read from anywhere but a scratchpad, so that it may take long to come. */
static inline bool is_far_load(const struct kernel *kernel, const struct value *value,
			       const struct profile *gpu)
{
	return is_access(value) && value->uses && !is_in_registers(kernel, value) &&
	       (value->space != SPACE_LOCAL || !gpu->local_bytes);
}

#endif
