// SPDX-License-Identifier: GPL-2.0
/*
 * A GPU's compiler computes an address from an earlier one when the two differ by something that is
 * fixed for the launch, such as a row's pitch. This pass finds such pairs without algebra: it
 * evaluates every address in three trials, with the unknowns set at random. If two addresses keep
 * their distance when the work-item changes, one addition gives the second. If they also keep it
 * when the arguments change, the distance is a constant offset, which is free.
 *
 * The trials also show where one load ends and another begins. LLVM misses such neighbours once it
 * has forgotten that their indices cannot wrap.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "sim/map.h"
#include "sim/passes/passes.h"
#include "sim/random.h"

enum trial {
	FIRST,
	OTHER_LANES,
	OTHER_LANES_AND_ARGUMENTS,
	TRIALS
};

struct trials {
	uint64_t in[TRIALS];
};

static uint64_t unknown(uint32_t id, enum trial trial)
{
	return hash64((uint64_t)id * TRIALS + trial);
}

static uint64_t result_of(const struct kernel *kernel, const struct trials *results, uint32_t id,
			  enum trial trial)
{
	const struct value *value = &kernel->values[id];

	if (value->op == OP_CONST)
		return sign_extend(value->imm, value->bits);
	if (value->op == OP_UNIFORM)
		return value->root ? (uint64_t)value->imm :
				     unknown(id, trial == OTHER_LANES ? FIRST : trial);
	return results[id].in[trial];
}

/*
 * Signed arithmetic cannot wrap, so a sign extension changes nothing. Unsigned arithmetic can, so a
 * zero extension is hashed, like every operation that is not linear.
 */
static uint64_t run_trial(const struct kernel *kernel, const struct trials *results, uint32_t id,
			  enum trial trial)
{
	const struct value *value = &kernel->values[id];
	uint64_t a, b, mixed = value->op;

	if (is_fixed_id(value))
		return unknown(id, trial == OTHER_LANES ? FIRST : trial);
	if (value->op == OP_PHI || value->op == OP_ID || value->op >= OP_PART)
		return unknown(id, trial);
	a = result_of(kernel, results, value->args[0], trial);
	b = result_of(kernel, results, value->args[value->arg_count > 1], trial);
	if ((value->op == OP_ADD && !value->is_opaque) || value->op == OP_SUB ||
	    value->op == OP_INDEX)
		return a + b * (value->op == OP_INDEX ? value->imm : value->op == OP_ADD ? 1 : -1);
	if (value->op == OP_MUL)
		return a * b;
	if (value->op == OP_SHL && kernel->values[value->args[1]].op == OP_CONST && b < 32)
		return a << b;
	if (value->op == OP_SEXT ||
	    (value->op == OP_COPY && value->bits <= kernel->values[value->args[0]].bits))
		return a;
	for_each_argument(arg, value)
		mixed = hash64(mixed + result_of(kernel, results, arg, trial));
	return mixed;
}

/*
 * Returns the block's latest address that changes by as much as @id does between the first trial
 * and @trial, or 0. Then @id takes its place.
 */
static uint32_t swap_last(struct map *last, const struct kernel *kernel,
			  const struct trials *results, uint32_t id, enum trial trial)
{
	uint64_t change = results[id].in[trial] - results[id].in[FIRST];
	uint64_t *entry = map_at(last, hash64(hash64(change) + kernel->values[id].root +
					      ((uint64_t)trial << 32)) |
					       1);
	uint32_t before = *entry;

	*entry = id;
	return before && kernel->values[before].block == kernel->values[id].block ? before : 0;
}

static void reuse(struct kernel *kernel, struct map *last, const struct trials *results,
		  uint32_t id)
{
	uint32_t at_offset = swap_last(last, kernel, results, id, OTHER_LANES_AND_ARGUMENTS);
	uint32_t at_pitch = swap_last(last, kernel, results, id, OTHER_LANES);
	struct value *address = &kernel->values[id];

	address->derived_from = at_offset ?: at_pitch;
	address->folded = at_offset;
}

/* Returns a number that is the same for like loads that reach one place, @offset bytes on. */
static uint64_t place_of(const struct kernel *kernel, const struct trials *results,
			 const struct value *load, uint64_t offset)
{
	uint64_t key = hash64(load->bits * 2 + load->real);

	for (int trial = 0; trial < TRIALS; trial++)
		key = hash64(key + result_of(kernel, results, load->args[0], trial) + load->imm +
			     offset);
	return key | 1;
}

/* A load whose value the trace needs is left alone, since the trials assume that nothing wraps. */
static bool may_merge(const struct value *value)
{
	return value->op == OP_LOAD && value->space == SPACE_GLOBAL && value->root &&
	       !value->guard && !value->is_volatile && !value->evaluated;
}

/* Makes each load part of the earlier one that it continues, if nothing is written in between. */
static void merge_loads(struct kernel *kernel, const struct trials *results, struct id_list *values)
{
	struct map ending_at = { 0 }, merged_into = { 0 };
	uint32_t kept = 0;

	for (uint32_t i = 0; i < values->count; i++) {
		uint32_t id = values->ids[i];
		struct value *value = &kernel->values[id];
		uint64_t first;

		if (has_effect(value))
			map_free(&ending_at);
		/* An entry has the first load, and above it the elements that this had before. */
		first = value->op == OP_PART ? map_get(&merged_into, value->args[0]) : 0;
		if (first) {
			value->args[0] = (uint32_t)first;
			value->imm += (int64_t)(first >> 32);
		}
		if (may_merge(value)) {
			uint64_t *entry = map_at(&ending_at, place_of(kernel, results, value, 0));
			struct value *before = &kernel->values[*entry];

			if (*entry && lane_bytes(before) + lane_bytes(value) <= WIDEST_ACCESS) {
				*map_at(&merged_into, id) = (uint64_t)before->elements << 32 |
							    *entry;
				before->elements += value->elements;
				before->uses += value->uses;
				value->block = 0;
				id = *entry;
				*entry = 0;
			}
			*map_at(&ending_at,
				place_of(kernel, results, value, lane_bytes(value))) = id;
		}
		if (value->block)
			values->ids[kept++] = id;
	}
	values->count = kept;
	map_free(&ending_at);
	map_free(&merged_into);
}

void reuse_addresses(struct kernel *kernel, const struct profile *gpu)
{
	struct trials *results = xcalloc(kernel->value_count, sizeof(*results));
	struct map last = { 0 };

	for (uint32_t i = 1; i < kernel->block_count; i++) {
		const struct id_list lists[] = { kernel->blocks[i].phis, kernel->blocks[i].values };

		for (size_t n = 0; n < ARRAY_SIZE(lists); n++) {
			for_each_id(id, lists[n]) {
				for (int trial = 0; trial < TRIALS; trial++)
					results[id].in[trial] = run_trial(kernel, results, id,
									  trial);
				if (kernel->values[id].op == OP_INDEX && kernel->values[id].root)
					reuse(kernel, &last, results, id);
			}
		}
		if (gpu->merges_accesses && !gpu->needs_aligned_vectors)
			merge_loads(kernel, results, &kernel->blocks[i].values);
	}
	map_free(&last);
	free(results);
}
