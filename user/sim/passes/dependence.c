// SPDX-License-Identifier: GPL-2.0
/*
 * A value waits for its arguments, its guard and the address that it is derived from. An access
 * also waits for the earlier accesses and barriers that it must not pass.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "sim/map.h"
#include "sim/passes/dependence.h"

static bool may_alias(const struct kernel *kernel, const struct value *a, const struct value *b)
{
	const struct mem_region *x = &kernel->regions[a->root], *y = &kernel->regions[b->root];

	if (a->space && b->space && a->space != b->space)
		return false;
	if (a->root && b->root && a->root != b->root)
		return !x->unaliased && !y->unaliased && a->space != SPACE_IMAGE;
	if (a->args[0] != b->args[0] || a->space == SPACE_IMAGE)
		return true;
	return a->imm < b->imm + b->elements * b->bits / 8 &&
	       b->imm < a->imm + a->elements * a->bits / 8;
}

/* Writes, atomics and barriers never pass each other, because the trace relies on their order. */
static bool must_follow(const struct kernel *kernel, const struct value *a, const struct value *b)
{
	if (has_effect(a) == has_effect(b))
		return has_effect(a);
	return a->op == OP_BARRIER || b->op == OP_BARRIER || may_alias(kernel, a, b);
}

/* This is the latency that a compiler assumes, knowing nothing of hits and misses. */
static uint32_t latency_of(const struct kernel *kernel, const struct value *value,
			   const struct profile *gpu)
{
	uint32_t instructions = 0;

	if (is_access(value) && value->uses)
		return (uint32_t)(is_far_load(kernel, value, gpu) ? gpu->l2_latency :
								    gpu->local_latency);
	for (int pipe = 0; pipe < ARITHMETIC_PIPES; pipe++)
		instructions += gpu->recipes[value->cost].count[pipe] *
				(uint32_t)gpu->latency[pipe];
	return instructions * value->repeat;
}

static void link_nodes(struct dag_node *nodes, uint32_t earlier, uint32_t later)
{
	id_list_add(&nodes[earlier].after, later);
	nodes[later].waits++;
}

static void sum_up_successors(const struct kernel *kernel, struct dag_node *nodes, uint32_t at,
			      const struct value *value, const struct profile *gpu)
{
	struct dag_node *node = &nodes[at];

	node->starts_far_load = is_far_load(kernel, value, gpu);
	node->needed_at = node->after.count && (value->op == OP_LOAD || value->folded) ?
				  UINT32_MAX :
				  at;
	for_each_id(later, node->after) {
		node->height = MAX(node->height, nodes[later].height);
		node->starts_far_load |= nodes[later].starts_far_load;
		node->needed_at = MIN(node->needed_at, nodes[later].needed_at);
	}
	node->height += node->latency;
}

struct dag_node *find_dependences(const struct kernel *kernel, uint32_t block,
				  const struct profile *gpu)
{
	struct id_list values = kernel->blocks[block].values, accesses = { 0 };
	struct dag_node *nodes = xcalloc(values.count + 1, sizeof(*nodes));
	struct map positions = { 0 };

	for (uint32_t at = 0; at < values.count; at++) {
		const struct value *value = &kernel->values[values.ids[at]];

		for (uint32_t i = 0; i < value->arg_count + 2; i++) {
			const uint32_t others[] = { value->guard, value->derived_from };
			uint32_t id = i < value->arg_count ? value->args[i] :
							     others[i - value->arg_count];

			if (kernel->values[id].block == block && kernel->values[id].op != OP_PHI)
				link_nodes(nodes, map_get(&positions, id), at);
		}
		for (uint32_t i = accesses.count; is_access_or_barrier(value) && i--;) {
			if (at - accesses.ids[i] > SCHEDULING_REACH)
				break;
			if (must_follow(kernel, &kernel->values[values.ids[accesses.ids[i]]],
					value))
				link_nodes(nodes, accesses.ids[i], at);
		}
		if (is_access_or_barrier(value))
			id_list_add(&accesses, at);
		*map_at(&positions, values.ids[at]) = at;
		nodes[at].latency = latency_of(kernel, value, gpu);
	}
	for (uint32_t at = values.count; at--;)
		sum_up_successors(kernel, nodes, at, &kernel->values[values.ids[at]], gpu);
	map_free(&positions);
	free(accesses.ids);
	return nodes;
}
