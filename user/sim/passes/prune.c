// SPDX-License-Identifier: GPL-2.0
/*
 * Decides what the simulator must compute. It first drops the values that nothing uses, and finds
 * which region each pointer is into and which values are the same in every lane. All that remains
 * costs time, but only what decides a branch or an address is marked to be evaluated. For most
 * kernels that leaves out all of the floating-point work, and all of the buffers' contents.
 */
#include <stdlib.h>

#include "sim/passes/passes.h"

#define MANY_ROOTS UINT32_MAX

static void use(struct kernel *kernel, struct id_list *pending, uint32_t id)
{
	if (id && !kernel->values[id].uses++ && !has_effect(&kernel->values[id]))
		id_list_add(pending, id);
}

static void keep_used(struct kernel *kernel, struct id_list *list)
{
	uint32_t kept = 0;

	for_each_id(id, *list) {
		if (kernel->values[id].uses || has_effect(&kernel->values[id]))
			list->ids[kept++] = id;
		else
			kernel->values[id].block = 0;
	}
	list->count = kept;
}

static void drop_unused(struct kernel *kernel)
{
	struct id_list pending = { 0 };

	for (uint32_t i = 1; i < kernel->block_count; i++) {
		use(kernel, &pending, kernel->blocks[i].condition);
		for_each_id(id, kernel->blocks[i].values) {
			if (has_effect(&kernel->values[id]))
				id_list_add(&pending, id);
		}
	}
	while (pending.count) {
		const struct value *value = &kernel->values[pending.ids[--pending.count]];

		use(kernel, &pending, value->guard);
		for_each_argument(id, value)
			use(kernel, &pending, id);
	}
	for (uint32_t i = 1; i < kernel->block_count; i++) {
		keep_used(kernel, &kernel->blocks[i].phis);
		keep_used(kernel, &kernel->blocks[i].values);
	}
	free(pending.ids);
}

static uint32_t root_of(const struct kernel *kernel, const struct value *value)
{
	uint32_t root = 0;

	if (is_access(value) || value->op == OP_INDEX)
		return kernel->values[value->args[0]].root;
	if (value->bits != 64 || value->op == OP_PART)
		return 0;
	for_each_argument(id, value) {
		uint32_t other = is_access(&kernel->values[id]) ? 0 : kernel->values[id].root;

		if (other)
			root = root && root != other ? MANY_ROOTS : other;
	}
	return root;
}

/* Whether it is the same in every lane. A loop's phi can be, even if some lanes leave early. */
static bool is_uniform(const struct kernel *kernel, const struct value *value)
{
	const struct block *block = &kernel->blocks[value->block];

	if (value->op == OP_ID)
		return value->variant != ID_GLOBAL && value->variant != ID_LOCAL &&
		       value->variant != ID_LANE;
	if (is_access(value) || (value->op == OP_PHI && value->arg_count > 1 &&
				 kernel->loops[block->loop].first != value->block))
		return false;
	for_each_argument(id, value) {
		if (!kernel->values[id].uniform)
			return false;
	}
	return true;
}

static void find_roots_and_uniforms(struct kernel *kernel)
{
	bool changed = true;

	for (uint32_t id = 0; id < kernel->value_count; id++)
		kernel->values[id].uniform = true;
	while (changed) {
		changed = false;
		for_each_value(value, kernel) {
			uint32_t root = value->block ? root_of(kernel, value) : value->root;
			bool uniform = !value->block || is_uniform(kernel, value);

			changed |= root != value->root || uniform != value->uniform;
			value->root = root;
			value->uniform = uniform;
		}
	}
	for_each_value(value, kernel) {
		value->root = value->root == MANY_ROOTS ? 0 : value->root;
		if (is_access(value) && value->root)
			value->space = kernel->regions[value->root].space;
		/* A compiler cannot keep tables apart from the constant buffers that are passed in. */
		if (value->space == SPACE_CONSTANT && kernel->has_constant_pointers)
			value->space = SPACE_GLOBAL;
	}
}

/* The blocks are in order, so only a phi can come before one of its arguments. */
static void find_precomputed(struct kernel *kernel)
{
	for (uint32_t i = 1; i < kernel->block_count; i++) {
		for_each_id(id, kernel->blocks[i].values) {
			struct value *value = &kernel->values[id];

			value->precomputed = value->op == OP_ID ? is_fixed_id(value) :
								  value->op < OP_SHUFFLE;
			for_each_argument(arg, value)
				value->precomputed &= is_fixed(&kernel->values[arg]) ||
						      kernel->values[arg].precomputed;
		}
	}
}

static void need(struct kernel *kernel, struct id_list *pending, uint32_t id)
{
	if (!kernel->values[id].evaluated)
		id_list_add(pending, id);
	kernel->values[id].evaluated = true;
}

static bool may_reach(const struct kernel *kernel, const struct value *access, uint32_t region)
{
	enum space space = kernel->regions[region].space;

	if (access->root)
		return access->root == region;
	return !access->space || access->space == space ||
	       (access->space == SPACE_GLOBAL && space == SPACE_CONSTANT);
}

/* A store changes a region through any buffer that shares its allocation, too. */
static bool may_change(const struct kernel *kernel, const struct value *store, uint32_t region)
{
	if (store->root)
		return region_of(kernel->regions[store->root].address) ==
		       region_of(kernel->regions[region].address);
	return may_reach(kernel, store, region);
}

/* If a load's data must be known, every store that may reach its region must be evaluated too. */
static void need_contents(struct kernel *kernel, struct id_list *pending, const struct value *load)
{
	for (uint32_t region = 1; region < kernel->region_count; region++) {
		if (!may_reach(kernel, load, region) || kernel->regions[region].decides_at)
			continue;
		kernel->regions[region].decides_at = MAX(load->loc, 1U);
		for_each_value(store, kernel) {
			if (store->block && (store->op == OP_STORE || store->op == OP_ATOMIC) &&
			    may_change(kernel, store, region))
				need(kernel, pending, store - kernel->values);
		}
	}
}

static void mark_evaluated(struct kernel *kernel)
{
	struct id_list pending = { 0 };

	for (uint32_t i = 1; i < kernel->block_count; i++)
		need(kernel, &pending, kernel->blocks[i].condition);
	for_each_value(access, kernel) {
		if (!access->block || !is_access(access))
			continue;
		need(kernel, &pending, access->guard);
		for (int i = 0; i < (access->op >= OP_IMAGE_READ ? IMAGE_TEXEL : 1); i++)
			need(kernel, &pending, access->args[i]);
	}
	while (pending.count) {
		const struct value *value = &kernel->values[pending.ids[--pending.count]];

		for_each_argument(id, value)
			need(kernel, &pending, id);
		if (value->op == OP_PART || (value->op == OP_ATOMIC && value->uses))
			need_contents(kernel, &pending,
				      value->op == OP_PART ? &kernel->values[value->args[0]] :
							     value);
	}
	free(pending.ids);
}

void prune(struct kernel *kernel)
{
	drop_unused(kernel);
	find_roots_and_uniforms(kernel);
	find_precomputed(kernel);
	mark_evaluated(kernel);
}
