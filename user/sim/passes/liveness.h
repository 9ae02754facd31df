/* SPDX-License-Identifier: GPL-2.0 */
/* Which values hold registers where one block meets the next. */
#ifndef SIM_PASSES_LIVENESS_H
#define SIM_PASSES_LIVENESS_H

#include "sim/ir.h"

struct liveness {
	uint32_t *last_block; /* by value: the last block that needs it */
	bool *outlives; /* by value: it is still needed at the end of that block */
	unsigned int *at_entry; /* by block: the registers in use */
	unsigned int *recomputable; /* by block: those of them that hold integer results */
};

struct liveness find_liveness(const struct kernel *kernel, const struct profile *gpu);
/* How many 32-bit registers a value takes. */
unsigned int registers_of(const struct value *value, const struct profile *gpu);

/* Whether @id still needs its registers when @block ends. @block must be one that uses it. */
static inline bool is_live_after(const struct liveness *liveness, uint32_t id, uint32_t block)
{
	return liveness->last_block[id] > block || liveness->outlives[id];
}

#endif
