// SPDX-License-Identifier: GPL-2.0
#include "sim/passes/passes.h"

void analyse(struct kernel *kernel, const struct profile *gpu, unsigned int registers)
{
	order_blocks(kernel);
	predicate(kernel, gpu);
	order_blocks(kernel);
	prune(kernel);
	place_arrays(kernel, gpu);
	find_bounds(kernel);
	find_queues(kernel);
	reuse_addresses(kernel, gpu);
	if (gpu->packs_narrow_types)
		pair_halves(kernel);
	select_instructions(kernel, gpu);
	schedule(kernel, gpu, registers);
}
