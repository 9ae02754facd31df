/* SPDX-License-Identifier: GPL-2.0 */
/* The allocations that a manifest's buffers lie in. Several buffers may share one, and overlap. */
#ifndef WORKLOAD_MEMORY_H
#define WORKLOAD_MEMORY_H

#include "workload/manifest.h"

/* Sets each argument's @memory and @memory_bytes, from the names and the offsets, or fails. */
int memory_lay_out(struct manifest *manifest);
/*
 * Returns up to 8 @bytes from @offset in the allocation of argument @memory, as they are before a
 * launch. Where buffers overlap, the last one's contents count. A byte that is in none is 0.
 */
uint64_t memory_initial(const struct manifest *manifest, size_t memory, uint64_t offset,
			unsigned int bytes);

/* Whether every byte of @inner is also one of @outer's. */
static inline bool memory_contains(const struct argument *outer, const struct argument *inner)
{
	return outer->memory == inner->memory && outer->offset <= inner->offset &&
	       inner->offset + inner->bytes <= outer->offset + outer->bytes;
}

#endif
