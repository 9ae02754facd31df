// SPDX-License-Identifier: GPL-2.0
/*
 * The interpreter. It runs a work-group's warps one after another, each as far as the next barrier.
 * A warp computes all of its lanes together, under a mask. When lanes diverge, each waits at the
 * block that it is to run next, and the warp always runs the lowest block that has any. The order
 * that passes/cfg.c gave the blocks then makes the lanes reconverge.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "sim/trace/evaluate.h"
#include "sim/trace/tracer.h"

/* The most instructions and touches in one group's trace. It bounds the simulator's memory. */
#define MAX_TRACE_SIZE 8000000
/* A memory access takes about as long to run as this many other values. */
#define ACCESS_EVALUATIONS 4
#define AT_BARRIER (TRACE_TOO_LONG + 1)

static bool has_barrier(const struct kernel *kernel)
{
	for_each_value(value, kernel) {
		if (value->op == OP_BARRIER)
			return true;
	}
	return false;
}

struct tracer *tracer_new(const struct machine *machine, const struct grid *grid)
{
	const struct kernel *kernel = machine->kernel;
	struct tracer *tracer = xcalloc(1, sizeof(*tracer));
	bool warps_interleave = has_barrier(kernel);
	uint32_t most_phis = 1;

	*tracer = (struct tracer){ .machine = machine,
				   .kernel = kernel,
				   .gpu = machine->gpu,
				   .grid = grid,
				   .warps_interleave = warps_interleave,
				   .slots = assign_slots(kernel, machine->gpu->warp_width),
				   .warps = xcalloc(grid->group_warps, sizeof(struct warp)),
				   .windows = xcalloc(kernel->loop_count, sizeof(uint64_t)),
				   .trip_counts = xcalloc(kernel->loop_count, sizeof(uint64_t)),
				   .accessed = xcalloc(kernel->loc_count + 1, sizeof(bool)) };
	for (uint32_t i = 1; i < kernel->block_count; i++)
		most_phis = MAX(most_phis, tracer->slots.phis[i].count);
	tracer->staging = xcalloc(most_phis, MAX_WARP_WIDTH * sizeof(uint64_t));
	for (unsigned int i = 0; i < grid->group_warps; i++) {
		struct warp *warp = &tracer->warps[i];

		*warp = tracer->warps[0];
		if (i && !warps_interleave)
			continue;
		warp->registers = xcalloc(tracer->slots.register_count + 1, sizeof(uint64_t));
		warp->waiting = xcalloc(kernel->block_count, sizeof(uint32_t));
		warp->loops = xcalloc(kernel->loop_count, sizeof(struct loop_state));
	}
	return tracer;
}

struct caveats tracer_caveats(const struct tracer *tracer)
{
	const struct kernel *kernel = tracer->kernel;
	struct caveats caveats = tracer->caveats;

	for (uint32_t i = 1; i < kernel->block_count; i++) {
		for_each_id(id, tracer->machine->blocks[i].accesses) {
			uint32_t loc = kernel->values[id].loc;

			if (!caveats.never_ran && !tracer->accessed[loc] && kernel->locs[loc].line)
				caveats.never_ran = loc;
		}
	}
	return caveats;
}

static void run_value(const struct tracer *tracer, const struct warp *warp, uint32_t id)
{
	const struct value *value = &tracer->kernel->values[id];
	struct operands in;

	if ((value->op == OP_ID || value->op > OP_MATH) && evaluate_in_warp(tracer, warp, id))
		return;
	in.lane_count = tracer->gpu->warp_width;
	for (uint32_t i = 0; i < MAX(value->arg_count, 3U); i++) {
		uint32_t arg = i < value->arg_count ? value->args[i] : 0;

		in.lanes[i] = lanes_of(tracer, warp, arg);
		in.bits[i] = tracer->kernel->values[arg].bits;
		in.real[i] = tracer->kernel->values[arg].real;
	}
	evaluate(value, &in, lanes_of(tracer, warp, id));
}

/* Moves @next on by @jump more iterations, if @phi is an induction variable. */
static void jump_ahead(const struct tracer *tracer, const struct warp *warp, uint32_t phi,
		       uint64_t *next, uint64_t jump)
{
	const uint64_t *now = lanes_of(tracer, warp, phi);

	for_each_id(induction, tracer->kernel->loops[warp->loop].inductions) {
		for (unsigned int lane = 0; induction == phi && lane < tracer->gpu->warp_width;
		     lane++)
			next[lane] = (next[lane] + jump * (next[lane] - now[lane])) &
				     low_bits(tracer->kernel->values[phi].bits);
	}
}

/* Phis take their values all at once, as one may be another's source. */
static void take_edge(struct tracer *tracer, struct warp *warp, uint32_t to, uint32_t mask)
{
	const unsigned int width = tracer->gpu->warp_width;
	uint64_t *staged = tracer->staging, jump;

	if (!to || !mask)
		return;
	jump = to <= warp->block ? repeat_loop(tracer, warp, mask) : 0;
	warp->waiting[to] |= mask;
	for_each_id(id, tracer->slots.phis[to]) {
		memcpy(staged,
		       lanes_of(tracer, warp, incoming(&tracer->kernel->values[id], warp->block)),
		       width * sizeof(*staged));
		if (jump)
			jump_ahead(tracer, warp, id, staged, jump);
		staged += width;
	}
	staged = tracer->staging;
	for_each_id(id, tracer->slots.phis[to]) {
		uint64_t *lanes = lanes_of(tracer, warp, id);

		for_each_lane(lane, mask)
			lanes[lane] = staged[lane];
		staged += width;
	}
}

static void enter_block(struct tracer *tracer, struct warp *warp, uint32_t index)
{
	uint32_t issued = tracer->machine->blocks[index].issued;
	struct warp_trace *trace = warp->trace;

	follow_loops(tracer, warp, index);
	warp->block = index;
	warp->position = 0;
	if (!index)
		return;
	warp->mask = warp->waiting[index];
	warp->waiting[index] = 0;
	warp->work += warp->weight * issued;
	tracer->trace->evaluations +=
		tracer->slots.program[index].count + tracer->slots.phis[index].count + 1 +
		(uint64_t)tracer->machine->blocks[index].accesses.count * ACCESS_EVALUATIONS;
	if (warp->unrecorded)
		return;
	tracer->trace->issued += issued;
	trace->steps = array_grow(trace->steps, trace->step_count, sizeof(*trace->steps));
	trace->steps[trace->step_count++] = (struct trace_step){ index, warp->span,
								 __builtin_popcount(warp->mask) };
}

static void leave_block(struct tracer *tracer, struct warp *warp)
{
	const struct block *block = &tracer->kernel->blocks[warp->block];
	uint32_t taken = block->condition ? true_lanes(tracer, warp, block->condition) : UINT32_MAX;
	uint32_t masks[] = { warp->mask & taken, warp->mask & ~taken }, next = warp->block + 1;
	/* An edge out of a loop must read the phis before the edge back changes them. */
	int first = block->next[0] <= warp->block;

	take_edge(tracer, warp, block->next[first], masks[first]);
	take_edge(tracer, warp, block->next[!first], masks[!first]);
	if (block->loop && warp->waiting[tracer->kernel->loops[block->loop].first])
		next = tracer->kernel->loops[block->loop].first;
	while (next < tracer->kernel->block_count && !warp->waiting[next])
		next++;
	enter_block(tracer, warp, next % tracer->kernel->block_count);
}

static int report_too_long(const struct tracer *tracer, const struct warp *warp)
{
	const struct kernel *kernel = tracer->kernel;
	uint32_t longest = warp->loop;

	for (uint32_t i = warp->loop; i; i = kernel->loops[i].parent)
		longest = warp->loops[i].iteration > warp->loops[longest].iteration ? i : longest;
	if (longest)
		error_at(kernel, kernel->loops[longest].loc,
			 "this loop is endless, or too long to follow: it still ran after %" PRIu64
			 " iterations",
			 warp->loops[longest].iteration);
	else
		error_set("a work-group runs too many instructions to follow; make it smaller");
	return TRACE_TOO_LONG;
}

static int run_warp(struct tracer *tracer, struct warp *warp)
{
	const struct group_trace *trace = tracer->trace;

	for (; warp->block; leave_block(tracer, warp)) {
		const struct id_list *program = &tracer->slots.program[warp->block];

		if (trace->evaluations > tracer->options->limits.max_evaluations ||
		    trace->issued + trace->touch_count > MAX_TRACE_SIZE)
			return report_too_long(tracer, warp);
		while (warp->position < program->count) {
			uint32_t id = program->ids[warp->position++];
			enum opcode op = tracer->kernel->values[id].op;

			if (op == OP_BARRIER)
				return AT_BARRIER;
			if (op < OP_LOAD)
				run_value(tracer, warp, id);
			else if (run_access(tracer, warp, id))
				return TRACE_FAILED;
		}
	}
	return TRACE_DONE;
}

static void start_warp(struct tracer *tracer, unsigned int index, uint64_t items)
{
	struct warp *warp = &tracer->warps[index];
	uint64_t width = tracer->gpu->warp_width;

	*warp = (struct warp){ .index = index,
			       .registers = warp->registers,
			       .waiting = warp->waiting,
			       .loops = warp->loops,
			       .unrecorded = tracer->options->makes_history,
			       .weight = 1,
			       .trace = &tracer->trace->warps[index] };
	warp->trace->spans = array_grow(NULL, warp->trace->span_count++, sizeof(struct span));
	warp->trace->spans[0] = (struct span){ .factor = 1, .weight = 1 };
	memset(warp->waiting, 0, tracer->kernel->block_count * sizeof(*warp->waiting));
	warp->waiting[1] = low_bits(MIN(width, items - index * width));
	enter_block(tracer, warp, 1);
}

/*
 * Finds the group's position and size, and returns its number of work-items. A group at the edge
 * has fewer if the local size does not divide the grid.
 */
static uint64_t locate_group(struct tracer *tracer, uint64_t index)
{
	const struct grid *grid = tracer->grid;
	uint64_t items = 1;

	for (int i = 0; i < DIMENSIONS; i++) {
		tracer->group[i] = index % grid->groups[i];
		index /= grid->groups[i];
		tracer->size[i] = MIN(grid->local[i], tracer->kernel->manifest->global[i] -
							      tracer->group[i] * grid->local[i]);
		items *= tracer->size[i];
	}
	return items;
}

static void weigh(struct tracer *tracer)
{
	for (uint32_t i = 0; i < tracer->trace->warp_count; i++) {
		struct warp_trace *trace = &tracer->trace->warps[i];

		for (struct span *span = trace->spans + 1; span < trace->spans + trace->span_count;
		     span++)
			span->weight = span->factor * trace->spans[span->parent].weight;
		tracer->trace->work += tracer->warps[i].work;
	}
}

enum trace_result trace_group(struct tracer *tracer, const struct trace_options *options,
			      uint64_t index, struct group_trace *trace)
{
	uint64_t items = locate_group(tracer, index);
	uint32_t count = howmany(items, tracer->gpu->warp_width);
	bool waiting = true;

	*trace = (struct group_trace){ .index = index,
				       .warps = xcalloc(count, sizeof(*trace->warps)),
				       .warp_count = count };
	if (options->notes_uses)
		trace->uses = xcalloc(tracer->kernel->region_count, sizeof(*trace->uses));
	tracer->options = options;
	tracer->trace = trace;
	tracer->touch_room = 0;
	tracer->draws = 0;
	size_windows(tracer);
	memset(tracer->trip_counts, 0, tracer->kernel->loop_count * sizeof(*tracer->trip_counts));
	storage_reset(tracer);
	for (bool started = false; waiting; started = true) {
		waiting = false;
		for (uint32_t i = 0; i < count; i++) {
			int result;

			if (!started)
				start_warp(tracer, i, items);
			result = run_warp(tracer, &tracer->warps[i]);
			if (result != TRACE_DONE && result != AT_BARRIER)
				return result;
			waiting |= result == AT_BARRIER;
		}
	}
	weigh(tracer);
	return TRACE_DONE;
}

void trace_free(struct group_trace *trace)
{
	for (uint32_t i = 0; i < trace->warp_count; i++) {
		free(trace->warps[i].steps);
		free(trace->warps[i].accesses);
		free(trace->warps[i].spans);
	}
	free(trace->warps);
	free(trace->touches);
	free(trace->uses);
	*trace = (struct group_trace){ 0 };
}

void trace_visit(const struct group_trace *trace, const struct machine *machine,
		 void (*visit)(void *context, const struct traced_access *at), void *context)
{
	for (const struct warp_trace *warp = trace->warps; warp < trace->warps + trace->warp_count;
	     warp++) {
		struct traced_access at = { .access = warp->accesses };

		for (const struct trace_step *step = warp->steps;
		     step < warp->steps + warp->step_count; step++) {
			at.weight = warp->spans[step->span].weight;
			for_each_id(id, machine->blocks[step->block].accesses) {
				at.touches = trace->touches + at.access->first_touch;
				at.value = &machine->kernel->values[id];
				visit(context, &at);
				at.access++;
			}
		}
	}
}
