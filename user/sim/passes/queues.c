// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the counters from which warps take jobs until none is left. Traced alone, the first warp
 * would take them all. Such a counter is added to at one fixed address, and what that returns ends
 * a loop, perhaps after it has been passed round in local memory.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "sim/passes/passes.h"

static void visit(struct id_list *pending, bool *visited, uint32_t id)
{
	if (!visited[id])
		id_list_add(pending, id);
	visited[id] = true;
}

static void visit_stores(const struct kernel *kernel, struct id_list *pending, bool *visited,
			 const struct loop *loop, uint32_t region)
{
	for (uint32_t i = loop->first; i <= loop->last; i++) {
		for_each_id(id, kernel->blocks[i].values) {
			if (kernel->values[id].op == OP_STORE && kernel->values[id].root == region)
				visit(pending, visited, kernel->values[id].args[1]);
		}
	}
}

static void examine_exits(struct kernel *kernel, const struct loop *loop, bool *visited)
{
	struct id_list pending = { 0 };

	for (uint32_t i = loop->first; i <= loop->last; i++) {
		const struct block *block = &kernel->blocks[i];

		if (!loop_holds(loop, block->next[0]) || !loop_holds(loop, block->next[1]))
			visit(&pending, visited, block->condition);
	}
	while (pending.count) {
		const struct value *value = &kernel->values[pending.ids[--pending.count]];

		if (!loop_holds(loop, value->block))
			continue;
		if (is_counter(kernel, value))
			kernel->regions[value->root].deals_jobs = true;
		if (value->op == OP_LOAD && value->space == SPACE_LOCAL)
			visit_stores(kernel, &pending, visited, loop, value->root);
		for_each_argument(id, value)
			visit(&pending, visited, is_access(value) ? 0 : id);
	}
	free(pending.ids);
}

void find_queues(struct kernel *kernel)
{
	for (uint32_t i = 1; i < kernel->loop_count; i++) {
		bool *visited;

		if (kernel->loops[i].counter && !kernel->loops[i].other_exits)
			continue;
		visited = xcalloc(kernel->value_count, sizeof(*visited));
		examine_exits(kernel, &kernel->loops[i], visited);
		free(visited);
	}
}
