// SPDX-License-Identifier: GPL-2.0
/*
 * A compiler may keep a small private array in registers, even one that is indexed at run time. Each
 * access then tests the index against every element. The trace still moves the data, but records no
 * access.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "sim/passes/passes.h"

/* What is done with an array at an index that is known only at run time. */
enum {
	LOADED = 1,
	STORED = 2,
	NEEDS_MEMORY = 4
};

/* Returns false if an access may reach any of the arrays, which then all need addresses. */
static bool find_uses(const struct kernel *kernel, uint8_t *uses)
{
	for_each_value(value, kernel) {
		if (!value->block || !is_access(value))
			continue;
		if (!value->root && value->space != SPACE_GLOBAL && value->space != SPACE_LOCAL)
			return false;
		if (is_indexed(kernel, value))
			uses[value->root] |= value->bits != 32 || value->op == OP_ATOMIC ?
						     NEEDS_MEMORY :
					     value->op == OP_LOAD ? LOADED :
								    STORED;
	}
	return true;
}

void place_arrays(struct kernel *kernel, const struct profile *gpu)
{
	uint8_t *uses = xcalloc(kernel->region_count, sizeof(*uses));
	const bool are_known = find_uses(kernel, uses);

	for (uint32_t i = 1; are_known && i < kernel->region_count; i++) {
		struct mem_region *region = &kernel->regions[i];
		const uint64_t words = howmany(region->bytes, WORD_BYTES);

		region->in_registers =
			region->space == SPACE_PRIVATE && !(uses[i] & NEEDS_MEMORY) &&
			words <= gpu->register_array_words *
					 (uses[i] == (LOADED | STORED) ? 1ULL : 2ULL);
		if (!region->in_registers)
			continue;
		kernel->array_registers += words;
		kernel->private_bytes -= MIN(roundup(region->bytes, 16U), kernel->private_bytes);
	}
	free(uses);
}
