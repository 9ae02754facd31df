// SPDX-License-Identifier: GPL-2.0
/*
 * Pairs scalar operations on halves, as a compiler's vectoriser does. An instruction can take either
 * half of each source register for each of its two results. So two like operations can share one if
 * their arguments lie in the same registers. A phi's register is not settled until then, so any two
 * that have no partner yet will do.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "sim/map.h"
#include "sim/passes/passes.h"
#include "sim/random.h"

struct pairing {
	struct kernel *kernel;
	uint32_t *low; /* by value: the first of its pair, or 0 if it has none */
};

static bool is_half(const struct value *value)
{
	return value->real && value->bits == 16;
}

static bool is_lone_phi(const struct pairing *ctx, uint32_t id)
{
	return ctx->kernel->values[id].op == OP_PHI && !ctx->low[id];
}

/* Returns a number that is the same for the values in one register. */
static uint64_t register_of(const struct pairing *ctx, uint32_t id)
{
	const struct value *value = &ctx->kernel->values[id];

	if (value->op == OP_PART)
		return hash64(value->args[0]) + value->imm / 2;
	if (is_lone_phi(ctx, id))
		return hash64(~(uint64_t)value->block);
	return ctx->low[id] ?: id;
}

/* The phis that feed the two become a pair as well. */
static void join(const struct pairing *ctx, uint32_t low, uint32_t high)
{
	struct value *values = ctx->kernel->values;

	ctx->low[low] = low;
	ctx->low[high] = low;
	values[high].packed = true;
	for (uint32_t i = 0; i < values[low].arg_count; i++) {
		const uint32_t first = values[low].args[i], second = values[high].args[i];

		if (first != second && is_lone_phi(ctx, first) && is_lone_phi(ctx, second) &&
		    values[first].block == values[second].block)
			join(ctx, first, second);
	}
}

static void find_partner(const struct pairing *ctx, struct map *waiting, uint32_t id)
{
	const struct value *value = &ctx->kernel->values[id];
	uint64_t key = hash64((uint64_t)value->block << 8 | value->op), *partner;

	for_each_argument(arg, value)
		key = hash64(key + register_of(ctx, arg));
	partner = map_at(waiting, key | 1);
	if (*partner)
		join(ctx, *partner, id);
	*partner = *partner ? 0 : id;
}

/* The elements of a source's vectors are in pairs already, and have consecutive ids. */
static void note_vectors(const struct pairing *ctx)
{
	for (uint32_t id = 2; id < ctx->kernel->value_count; id++) {
		const struct value *value = &ctx->kernel->values[id];

		if (is_half(value) && value->packed) {
			ctx->low[id - 1] = id - 1;
			ctx->low[id] = id - 1;
		}
	}
}

void pair_halves(struct kernel *kernel)
{
	const struct pairing ctx = { kernel, xcalloc(kernel->value_count, sizeof(uint32_t)) };
	struct map waiting = { 0 };

	note_vectors(&ctx);
	for (uint32_t i = 1; i < kernel->block_count; i++) {
		/* A phi with one argument only carries it out of a loop. */
		for_each_id(id, kernel->blocks[i].phis) {
			struct value *phi = &kernel->values[id];

			if (is_half(phi) && phi->arg_count == 1 && !ctx.low[id]) {
				ctx.low[id] = ctx.low[phi->args[0]];
				phi->packed = kernel->values[phi->args[0]].packed;
			}
		}
		for_each_id(id, kernel->blocks[i].values) {
			const struct value *value = &kernel->values[id];

			if (is_half(value) && !ctx.low[id] && value->op >= OP_FADD &&
			    value->op <= OP_FMA && value->op != OP_FDIV)
				find_partner(&ctx, &waiting, id);
		}
	}
	map_free(&waiting);
	free(ctx.low);
}
