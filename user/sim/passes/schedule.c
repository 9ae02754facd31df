// SPDX-License-Identifier: GPL-2.0
/*
 * A list scheduler, as in a GPU's compiler. It starts long chains and loads early while there are
 * registers to spare, and otherwise keeps the source's order. It runs twice. The first run has no
 * registers to spare, and finds the fewest that the kernel needs. The second may use more: up to
 * the next step of occupancy, or the profile's target_registers if that is higher.
 */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "sim/grid.h"
#include "sim/passes/dependence.h"
#include "sim/passes/liveness.h"
#include "sim/passes/passes.h"

/*
 * Our count of what a block needs may be just under what is allowed, or over it, and then no load
 * could start early. A real compiler finds room for a few, by computing other values again.
 */
#define LEAST_SPARE 8
/* A compiler that needs more registers than this computes most integers again instead of keeping them. */
#define RECOMPUTE_ABOVE 64
/* Waiting this many cycles is worse than taking a register that cannot be spared. */
#define LONG_WAIT 40

struct list_scheduler {
	struct kernel *kernel;
	const struct profile *gpu;
	struct liveness liveness;
	uint32_t *uses_left; /* by value, within the block */
	/* The rest is about the block being scheduled, and its arrays are indexed by position. */
	uint32_t block, *ids, *waits, *ready_at;
	uint32_t *next_piece; /* the load that goes on where this one ends, or 0 */
	uint32_t *is_later_piece;
	uint32_t due; /* the next piece of the load that was placed last, or 0 */
	const struct dag_node *nodes;
	struct id_list ready; /* in rising order */
	uint32_t clock;
	uint32_t far_loads; /* how many have still to be placed */
	int pressure, limit;
};

static int pressure_change(const struct list_scheduler *ctx, const struct value *value)
{
	int change = (int)registers_of(value, ctx->gpu);

	for_each_id(source, value->sources) {
		if (!value->folded && ctx->uses_left[source] == 1 &&
		    !is_live_after(&ctx->liveness, source, ctx->block))
			change -= (int)registers_of(&ctx->kernel->values[source], ctx->gpu);
	}
	return change;
}

/* Whether @load is the rest of a vector that was too wide for @before. */
static bool continues(const struct value *before, const struct value *load)
{
	return before->op == OP_LOAD && load->op == OP_LOAD && before->args[0] == load->args[0] &&
	       before->elements * before->bits == WIDEST_ACCESS * 8 &&
	       load->imm == before->imm + WIDEST_ACCESS;
}

/* The pieces of a vector stay together, or its lines could leave the caches between them. */
static void link_pieces(struct list_scheduler *ctx, uint32_t count)
{
	const struct value *values = ctx->kernel->values;

	for (uint32_t i = 1, last = 0; i < count; i++) {
		if (values[ctx->ids[i]].folded)
			continue;
		ctx->is_later_piece[i] = continues(&values[ctx->ids[last]], &values[ctx->ids[i]]);
		if (ctx->is_later_piece[i])
			ctx->next_piece[last] = i;
		last = i;
	}
}

/* The ready node with the highest priority goes next, and the earliest wins a tie. */
static uint64_t priority(const struct list_scheduler *ctx, uint32_t position)
{
	const struct value *value = &ctx->kernel->values[ctx->ids[position]];
	int more = pressure_change(ctx, value);
	uint32_t delay = MAX(ctx->ready_at[position], ctx->clock) - ctx->clock;

	if (value->folded)
		return UINT64_MAX;
	if (ctx->is_later_piece[position])
		return position == ctx->due ? UINT64_MAX - 1 : 0;
	for (uint32_t i = ctx->next_piece[position]; i; i = ctx->next_piece[i])
		more += (int)registers_of(&ctx->kernel->values[ctx->ids[i]], ctx->gpu);
	if (more > 0 && ctx->pressure + more > ctx->limit)
		return 0;
	/* Spare registers go to the far loads first, since those have most to gain. */
	if (more > 0 && ctx->far_loads && !ctx->nodes[position].starts_far_load)
		return 0;
	/* The shortest delay wins, and among equal delays the greatest height. */
	return (uint64_t)(UINT32_MAX - 1 - delay) << 32 | ctx->nodes[position].height;
}

static void make_ready(struct list_scheduler *ctx, uint32_t position)
{
	uint32_t i = ctx->ready.count++;

	for (; i && ctx->ready.ids[i - 1] > position; i--)
		ctx->ready.ids[i] = ctx->ready.ids[i - 1];
	ctx->ready.ids[i] = position;
}

static bool is_needed_sooner(const struct list_scheduler *ctx, uint32_t position, uint32_t than)
{
	return !ctx->is_later_piece[position] &&
	       ctx->nodes[position].needed_at < ctx->nodes[than].needed_at;
}

/* If all that fit the registers would have to wait, or none fits, the one that is needed first goes. */
static uint32_t take_best(struct list_scheduler *ctx)
{
	uint32_t *ready = ctx->ready.ids, best = 0, soonest = 0, position;
	uint64_t top = 0;

	for (uint32_t i = 0;
	     i < ctx->ready.count && ready[i] - ready[0] < SCHEDULING_REACH && top != UINT64_MAX;
	     i++) {
		uint64_t own = priority(ctx, ready[i]);

		if (is_needed_sooner(ctx, ready[i], ready[soonest]))
			soonest = i;
		if (own > top) {
			best = i;
			top = own;
		}
	}
	if (!top || (ctx->limit && top < UINT64_MAX - 1 &&
		     ctx->ready_at[ready[best]] >
			     MAX(ctx->clock, ctx->ready_at[ready[soonest]]) + LONG_WAIT))
		best = soonest;
	position = ready[best];
	memmove(ready + best, ready + best + 1, (--ctx->ready.count - best) * sizeof(*ready));
	return position;
}

static void put_next(struct list_scheduler *ctx, uint32_t position)
{
	const struct value *value = &ctx->kernel->values[ctx->ids[position]];
	uint32_t start = ctx->ready_at[position];

	ctx->pressure += pressure_change(ctx, value);
	if (!value->folded)
		ctx->due = ctx->next_piece[position];
	ctx->far_loads -= is_far_load(ctx->kernel, value, ctx->gpu);
	for_each_id(source, value->sources)
		ctx->uses_left[source] -= !value->folded;
	if (ctx->nodes[position].latency || is_access_or_barrier(value)) {
		start = MAX(start, ctx->clock);
		ctx->clock = start + 1;
	}
	for_each_id(later, ctx->nodes[position].after) {
		ctx->ready_at[later] = MAX(ctx->ready_at[later],
					   start + ctx->nodes[position].latency);
		if (!--ctx->waits[later])
			make_ready(ctx, later);
	}
}

/* Returns the most registers in use at once. It writes the new order to @order, unless NULL. */
static int schedule_block(struct list_scheduler *ctx, uint32_t block, const struct dag_node *nodes,
			  uint32_t *order)
{
	uint32_t count = ctx->kernel->blocks[block].values.count;
	uint32_t *lists = xcalloc(5 * count + 1, sizeof(*lists));
	int peak = (int)ctx->liveness.at_entry[block];

	ctx->block = block;
	ctx->ids = ctx->kernel->blocks[block].values.ids;
	ctx->nodes = nodes;
	ctx->waits = lists;
	ctx->ready_at = ctx->waits + count;
	ctx->next_piece = ctx->ready_at + count;
	ctx->is_later_piece = ctx->next_piece + count;
	ctx->ready = (struct id_list){ .ids = ctx->is_later_piece + count };
	ctx->due = 0;
	link_pieces(ctx, count);
	ctx->clock = 0;
	ctx->pressure = peak;
	for (uint32_t i = 0; i < count; i++) {
		const struct value *value = &ctx->kernel->values[ctx->ids[i]];

		for_each_id(source, value->sources)
			ctx->uses_left[source] += !value->folded;
		ctx->far_loads += is_far_load(ctx->kernel, value, ctx->gpu);
		ctx->waits[i] = nodes[i].waits;
		if (!ctx->waits[i])
			make_ready(ctx, i);
	}
	for (uint32_t i = 0; i < count; i++) {
		uint32_t position = take_best(ctx);

		put_next(ctx, position);
		peak = MAX(peak, ctx->pressure);
		if (order)
			order[i] = ctx->ids[position];
	}
	free(lists);
	return peak;
}

/*
 * Returns how many registers the fullest block spills, if it needs @least and has @registers. A
 * driver's private memory beyond the kernel's arrays is a limit to that, since some of it may be a
 * library function's. Only when all registers are taken is the whole of it put down to spills.
 */
static unsigned int most_spilled(const struct kernel *kernel, const struct profile *gpu,
				 unsigned int least, unsigned int registers)
{
	const struct kernel_facts *driver = &kernel->driver;
	const unsigned int estimate = least - MIN(least, registers);
	const unsigned int room =
		(driver->private_bytes - MIN(driver->private_bytes, kernel->private_bytes)) /
		WORD_BYTES;

	if (!driver->has_private_bytes)
		return estimate;
	return driver->registers == gpu->max_registers ? room : MIN(room, estimate);
}

void schedule(struct kernel *kernel, const struct profile *gpu, unsigned int registers)
{
	struct list_scheduler ctx = { .kernel = kernel,
				      .gpu = gpu,
				      .liveness = find_liveness(kernel, gpu),
				      .uses_left = xcalloc(kernel->value_count, sizeof(uint32_t)) };
	const struct dag_node **nodes = xcalloc(kernel->block_count, sizeof(void *));
	unsigned int *needed = xcalloc(kernel->block_count, sizeof(*needed));
	unsigned int least = 0, trimmed = 0, used = 0, allowed, spilled;

	for (uint32_t i = 1; i < kernel->block_count; i++) {
		nodes[i] = find_dependences(kernel, i, gpu);
		needed[i] = schedule_block(&ctx, i, nodes[i], NULL) + gpu->reserved_registers;
		least = MAX(least, needed[i]);
		trimmed = MAX(trimmed, MAX(needed[i] - ctx.liveness.recomputable[i] * 3 / 4,
					   MIN(needed[i], RECOMPUTE_ABOVE)));
	}
	spilled = most_spilled(kernel, gpu, least, registers ?: gpu->max_registers);
	for (uint32_t i = 1; i < kernel->block_count; i++)
		kernel->blocks[i].spilled = spilled - MIN(spilled, least - needed[i]);
	allowed = MAX(most_registers_at_same_occupancy(trimmed, gpu), gpu->target_registers);
	allowed = registers ?: MIN(allowed, gpu->max_registers);
	for (uint32_t i = 1; i < kernel->block_count; i++) {
		uint32_t *order = xcalloc(kernel->blocks[i].values.count + 1, sizeof(*order));

		ctx.limit = (int)MAX(allowed, MIN(needed[i] + LEAST_SPARE, gpu->max_registers)) -
			    (int)gpu->reserved_registers;
		used = MAX(used,
			   schedule_block(&ctx, i, nodes[i], order) + gpu->reserved_registers);
		kernel->blocks[i].values.ids = order;
	}
	free(needed);
	kernel->registers = registers ?: MIN(used, allowed);
	kernel->registers_given = registers;
	kernel->least_registers = least > gpu->max_registers ? least : trimmed;
}
