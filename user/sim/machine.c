// SPDX-License-Identifier: GPL-2.0
/*
 * Expands each IR value into the instructions of its recipe in the profile, and adds what the IR
 * leaves unsaid: spills, the copies for phis, branches, and the issue slots that go on housekeeping.
 */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "sim/machine.h"
#include "sim/map.h"

/* In a long recipe, one instruction in this many does not wait for the one before. */
#define INDEPENDENT_EVERY 3
/* The issue slots that an instruction loses if it is not in the cache. */
#define FETCH_SLOTS 0.4

struct assembler {
	struct machine machine;
	struct machine_block *block;
	uint32_t *entries; /* each value's entry on the scoreboard */
	uint32_t scratch[2]; /* entries for the intermediate results of a recipe */
};

static uint32_t entry_of(struct assembler *ctx, uint32_t id)
{
	if (!ctx->entries[id] && !is_fixed(&ctx->machine.kernel->values[id]))
		ctx->entries[id] = ctx->machine.scoreboard_size++;
	return ctx->entries[id];
}

static void append(struct assembler *ctx, struct instruction instruction)
{
	struct machine_block *block = ctx->block;

	block->instructions = array_grow(block->instructions, block->count, sizeof(instruction));
	block->instructions[block->count++] = instruction;
	if (instruction.kind < JOIN) {
		block->issued++;
		block->idle += instruction.idle;
		block->on_pipe[instruction.pipe]++;
	}
}

static void take_sources(struct assembler *ctx, struct instruction *instruction,
			 struct id_list sources)
{
	unsigned int taken = 0;

	for_each_id(id, sources) {
		if (taken == INSTRUCTION_SOURCES) {
			struct instruction join = *instruction;

			join.kind = JOIN;
			join.result = ctx->scratch[0];
			append(ctx, join);
			instruction->sources[0] = join.result;
			taken = 1;
		}
		instruction->sources[taken++] = entry_of(ctx, id);
	}
}

/* A compiler that has a multiply-add gives additions to whichever pipe has less to do. */
static enum pipe balance(const struct assembler *ctx, enum operation cost, enum pipe pipe)
{
	const uint32_t *load = ctx->block->on_pipe;

	if (cost == COST_ADD && ctx->machine.gpu->fuses_integers &&
	    load[PIPE_CVT] > load[PIPE_MUL] + load[PIPE_FMA] / 2)
		return PIPE_MUL;
	return pipe;
}

/* Picks the pipe that is furthest behind its share, so that a recipe's pipes are interleaved. */
static enum pipe next_pipe(const struct recipe *recipe, unsigned int *done)
{
	enum pipe best = PIPES;
	double least = 0;

	for (int pipe = 0; pipe < ARITHMETIC_PIPES; pipe++) {
		double share = recipe->count[pipe] ? (done[pipe] + 0.5) / recipe->count[pipe] : 0;

		if (recipe->count[pipe] && (best == PIPES || share < least)) {
			best = pipe;
			least = share;
		}
	}
	done[best]++;
	return best;
}

static void append_recipe(struct assembler *ctx, struct instruction whole, enum operation cost,
			  unsigned int repeat)
{
	const struct recipe *recipe = &ctx->machine.gpu->recipes[cost];
	unsigned int done[ARITHMETIC_PIPES] = { 0 }, total = 0;
	uint64_t idle = (uint64_t)recipe->idle * repeat;
	struct instruction step = whole;

	for (int pipe = 0; pipe < ARITHMETIC_PIPES; pipe++)
		total += recipe->count[pipe] * repeat;
	for (unsigned int i = 1; i <= total; i++) {
		bool on_chain = i == total || i % INDEPENDENT_EVERY != 1;

		step.kind = i == total ? whole.kind : ARITHMETIC;
		step.pipe = balance(ctx, cost, next_pipe(recipe, done));
		step.idle = idle * i / total - idle * (i - 1) / total;
		step.result = i == total ? whole.result : ctx->scratch[on_chain];
		append(ctx, step);
		if (on_chain)
			step.sources[0] = step.result;
	}
}

static enum pipe access_pipe(const struct value *access, const struct profile *gpu)
{
	if (access->op == OP_IMAGE_READ)
		return PIPE_TEXTURE;
	return access->space == SPACE_CONSTANT && gpu->constant_cache_bytes ? PIPE_CONSTANT :
									      PIPE_LOAD_STORE;
}

static void append_value(struct assembler *ctx, uint32_t id)
{
	const struct kernel *kernel = ctx->machine.kernel;
	const struct value *value = &kernel->values[id];
	struct instruction instruction = {
		.kind = JOIN, .result = entry_of(ctx, id), .value = id, .loc = value->loc
	};

	take_sources(ctx, &instruction, value->sources);
	if (is_in_registers(kernel, value)) {
		const unsigned int words = kernel->regions[value->root].bytes / WORD_BYTES;

		/* Each element has a test of the index, and a move that depends on it. */
		if (is_indexed(kernel, value)) {
			instruction.kind = ARITHMETIC;
			append_recipe(ctx, instruction, COST_COMPARE, words);
			append_recipe(ctx, instruction, COST_ADD, words);
			return;
		}
	} else if (is_access(value)) {
		instruction.kind = ACCESS;
		instruction.pipe = access_pipe(value, ctx->machine.gpu);
		id_list_add(&ctx->block->accesses, id);
	} else if (value->op == OP_BARRIER) {
		instruction.kind = BARRIER;
		instruction.pipe = PIPE_CONTROL;
	} else if (value->cost) {
		instruction.kind = ARITHMETIC;
		append_recipe(ctx, instruction, value->cost, value->repeat);
		return;
	}
	append(ctx, instruction);
}

/* Makes @instruction wait for @id. */
static void wait_for(struct assembler *ctx, struct instruction *instruction, uint32_t id)
{
	const struct value *value = &ctx->machine.kernel->values[id];

	take_sources(ctx, instruction, value->folded ? value->sources : (struct id_list){ 1, &id });
}

static void append_exit(struct assembler *ctx, uint32_t index)
{
	const struct kernel *kernel = ctx->machine.kernel;
	const struct block *block = &kernel->blocks[index];
	struct instruction branch = { .kind = BRANCH,
				      .result = ctx->scratch[0],
				      .loc = block->loc };

	for (int i = 0; i < 2; i++) {
		for_each_id(id, kernel->blocks[block->next[i]].phis) {
			struct instruction copy = { .kind = JOIN, .result = entry_of(ctx, id) };

			wait_for(ctx, &copy, incoming(&kernel->values[id], index));
			if (copy.sources[0] && !kernel->values[id].folded)
				append(ctx, copy);
		}
	}
	wait_for(ctx, &branch, block->condition);
	/* A return is an instruction too, so every warp issues at least one. */
	if (block->condition || block->next[0] <= index)
		append_recipe(ctx, branch, COST_BRANCH, 1);
	append(ctx, (struct instruction){ .kind = BLOCK_END });
}

/* Counts the different arguments and sizes that the block reads. A loop finds them in registers. */
static unsigned int arguments_fetched(const struct kernel *kernel, const struct block *block)
{
	struct map seen = { 0 };
	unsigned int count;

	for_each_id(id, block->values) {
		for_each_argument(arg, &kernel->values[id]) {
			const struct value *value = &kernel->values[arg];

			if (!block->loop && (value->op == OP_UNIFORM || is_fixed_id(value)) &&
			    kernel->regions[value->root].space < SPACE_LOCAL)
				map_at(&seen, arg);
		}
	}
	count = seen.count;
	map_free(&seen);
	return count;
}

/* Returns the part of a loop's instructions that have left the cache when it comes round again. */
static double instruction_misses(const struct machine *machine, uint32_t loop)
{
	const struct kernel *kernel = machine->kernel;
	const uint32_t first = loop ? kernel->loops[loop].first : 1;
	const uint32_t last = loop ? kernel->loops[loop].last : kernel->block_count - 1;
	double size = 0;

	if (!machine->gpu->cached_instructions)
		return 0;
	/* Only the blocks that every pass is likely to run count, and so no inner loop's. */
	for (uint32_t i = first; i <= last; i++)
		size += kernel->blocks[i].loop == loop ? machine->blocks[i].issued : 0;
	return fmin(fmax(size / machine->gpu->cached_instructions - 1, 0), 1);
}

/*
 * A real compiler also fetches arguments, marks where diverged lanes meet again, and orders a texel's
 * channels for its image. Those instructions need no busy pipe, so they are only issue slots, spread over the block.
 */
static void add_housekeeping(struct machine *machine, uint32_t index, double misses)
{
	const struct kernel *kernel = machine->kernel;
	const struct profile *gpu = machine->gpu;
	const struct block *block = &kernel->blocks[index];
	struct machine_block *code = &machine->blocks[index];
	uint64_t slots = (uint64_t)gpu->argument_slots * arguments_fetched(kernel, block), done = 0;

	if (!kernel->values[block->condition].uniform)
		slots += gpu->divergence_slots;
	for_each_id(id, code->accesses)
		slots += kernel->values[id].op == OP_IMAGE_WRITE ? gpu->image_write_slots : 0;
	slots += (uint64_t)(misses * FETCH_SLOTS * code->issued);
	code->fetch_interval = 1 + misses * (gpu->fetch_interval - 1);
	for (struct instruction *at = code->instructions; at->kind != BLOCK_END; at++) {
		if (at->kind == JOIN)
			continue;
		at->idle += slots * (done + 1) / code->issued - slots * done / code->issued;
		done++;
	}
	code->idle += done ? slots : 0;
}

struct machine assemble(const struct kernel *kernel, const struct profile *gpu)
{
	struct assembler ctx = {
		.machine = { kernel, gpu,
			     xcalloc(kernel->block_count, sizeof(struct machine_block)),
			     FIRST_VALUE_ENTRY },
		.entries = xcalloc(kernel->value_count, sizeof(uint32_t)),
		.scratch = { 1, 2 },
	};

	for (uint32_t i = 1; i < kernel->block_count; i++) {
		const struct block *block = &kernel->blocks[i];
		struct instruction spill = { .kind = SPILL,
					     .pipe = PIPE_LOAD_STORE,
					     .result = ctx.scratch[0],
					     .loc = block->loc };

		ctx.block = &ctx.machine.blocks[i];
		for_each_id(id, block->values) {
			if (!kernel->values[id].folded)
				append_value(&ctx, id);
		}
		/* A spilled register costs a store and a load, up to half of the block's length. */
		for (uint32_t n = MIN(2 * block->spilled, ctx.block->issued / 2); n--;)
			append(&ctx, spill);
		append_exit(&ctx, i);
	}
	for (uint32_t loop = 0; loop < kernel->loop_count; loop++) {
		const double misses = instruction_misses(&ctx.machine, loop);

		for (uint32_t i = 1; i < kernel->block_count; i++) {
			if (kernel->blocks[i].loop == loop)
				add_housekeeping(&ctx.machine, i, misses);
		}
	}
	free(ctx.entries);
	return ctx.machine;
}
