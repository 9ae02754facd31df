// SPDX-License-Identifier: GPL-2.0
/*
 * Liveness by intervals of blocks. A value is live from its own block to that of its last user. If
 * the user is in a loop and the value is not, it stays live to the end of that loop.
 */
#include "base/alloc.h"
#include "sim/passes/liveness.h"

unsigned int registers_of(const struct value *value, const struct profile *gpu)
{
	if (value->folded || value->packed || value->bits == 1 || is_fixed(value) ||
	    (has_effect(value) && !value->uses))
		return 0;
	if (value->precomputed || (value->uniform && gpu->has_uniform_registers))
		return 0;
	return howmany(value->bits * MAX(value->elements, 1), 32);
}

static void extend(const struct kernel *kernel, struct liveness *liveness, uint32_t id,
		   uint32_t block, bool outlives)
{
	const struct value *value = &kernel->values[id];

	if (value->folded) {
		for_each_id(source, value->sources)
			extend(kernel, liveness, source, block, outlives);
		return;
	}
	for (uint32_t i = kernel->blocks[block].loop;
	     i && !loop_holds(&kernel->loops[i], value->block); i = kernel->loops[i].parent) {
		block = kernel->loops[i].last;
		outlives = true;
	}
	if (block > liveness->last_block[id])
		liveness->outlives[id] = false;
	if (block >= liveness->last_block[id]) {
		liveness->last_block[id] = block;
		liveness->outlives[id] |= outlives;
	}
}

static void note_uses(const struct kernel *kernel, struct liveness *liveness, uint32_t index)
{
	const struct block *block = &kernel->blocks[index];

	for_each_id(id, block->phis) {
		const struct value *phi = &kernel->values[id];

		for (uint32_t i = 0; i < phi->arg_count && !phi->folded; i++)
			extend(kernel, liveness, phi->args[i], phi->from[i], true);
	}
	for_each_id(id, block->values) {
		if (kernel->values[id].folded)
			continue;
		for_each_id(source, kernel->values[id].sources)
			extend(kernel, liveness, source, index, false);
	}
	extend(kernel, liveness, block->condition, index, true);
}

/* @counts first gets each block's difference from the one before, and is summed later. */
static void add_interval(unsigned int *counts, uint32_t first, uint32_t last,
			 unsigned int registers)
{
	counts[first] += registers;
	counts[last + 1] -= registers;
}

struct liveness find_liveness(const struct kernel *kernel, const struct profile *gpu)
{
	struct liveness liveness = { xcalloc(kernel->value_count, sizeof(uint32_t)),
				     xcalloc(kernel->value_count, sizeof(bool)),
				     xcalloc(kernel->block_count + 1, sizeof(unsigned int)),
				     xcalloc(kernel->block_count + 1, sizeof(unsigned int)) };

	for (uint32_t i = 1; i < kernel->block_count; i++)
		note_uses(kernel, &liveness, i);
	liveness.at_entry[0] = kernel->array_registers;
	for (uint32_t id = 1; id < kernel->value_count; id++) {
		const struct value *value = &kernel->values[id];
		uint32_t first = value->block + (value->op != OP_PHI);

		if (!value->block || liveness.last_block[id] < first)
			continue;
		add_interval(liveness.at_entry, first, liveness.last_block[id],
			     registers_of(value, gpu));
		if (!value->real && value->op >= OP_ADD && value->op <= OP_INDEX)
			add_interval(liveness.recomputable, first, liveness.last_block[id],
				     registers_of(value, gpu));
	}
	for (uint32_t i = 1; i < kernel->block_count; i++) {
		liveness.at_entry[i] += liveness.at_entry[i - 1];
		liveness.recomputable[i] += liveness.recomputable[i - 1];
	}
	return liveness;
}
