// SPDX-License-Identifier: GPL-2.0
/*
 * The model of a core. It has a slot for each resident group, and a group that ends makes room for
 * the next. Each warp belongs to one scheduler. A warp issues in order, when its scoreboard has the
 * operands and its pipe is free. A scheduler keeps to its last warp while it can, and otherwise
 * takes the next in turn, or the oldest if the profile says so.
 *
 * The clock jumps from one issue to the next, so idle cycles cost nothing to simulate. The time
 * between two issues is multiplied by the trace's weight, which puts back the iterations that the
 * trace left out.
 */
#include <string.h>

#include "base/alloc.h"
#include "sim/timing/pipeline.h"

/* The clock counts this many ticks a cycle, since a pipe may take several instructions in one. */
#define TICKS 8
#define NEVER (UINT64_C(1) << 46)
#define INDEX_BITS 6
#define AGE_BITS 10
/* The most accesses for which a warp keeps its turn at a busy pipe. */
#define LONGEST_RUN 31
/* The memory's pace is the mean weight over about this many cycles. */
#define PACE_CYCLES 256

/* Room on the core for one work-group, which the next dispatch takes over. */
struct group_slot {
	const struct group_trace *trace;
	struct core_warp *warps;
	uint32_t dispatch, running, at_barrier;
	bool started;
};

struct core_warp {
	const struct instruction *next;
	const struct trace_step *step, *last_step;
	const struct access *access;
	const struct span *spans;
	double weight;
	uint64_t *scoreboard;
	struct group_slot *slot;
	struct warp_scheduler *scheduler;
	unsigned int index; /* among its scheduler's warps */
	uint32_t waits_for; /* an entry of the scoreboard, or 0 */
	enum stall stall;
	uint64_t issued_at, fetch_interval;
	bool at_barrier;
};

struct warp_scheduler {
	/* These four have an item for each of its warps. */
	uint64_t ready_at[MAX_SCHEDULER_WARPS];
	uint8_t pipe[MAX_SCHEDULER_WARPS];
	uint16_t age[MAX_SCHEDULER_WARPS]; /* its group's dispatch, or 0 if age does not count */
	struct core_warp *warps[MAX_SCHEDULER_WARPS];
	unsigned int warp_count, chosen, last; /* @last is the warp that issued last */
	unsigned int run; /* the accesses that it has issued in a row */
	uint64_t issue_at, chosen_at, accessed_at;
	uint64_t free_at[PIPES];
};

struct core {
	const struct machine *machine;
	const struct profile *gpu;
	const struct grid *grid;
	const struct group_sample *sample;
	struct warp_scheduler schedulers[MAX_SCHEDULERS];
	struct group_slot *slots;
	struct memory memory;
	/* the access that fills each scoreboard entry */
	const struct instruction **producers;
	uint64_t interval[ARITHMETIC_PIPES], latency[ARITHMETIC_PIPES];
	uint64_t now, dispatch_at;
	uint32_t dispatched;
	double work;
	struct replay replay;
};

static uint64_t ticks(double cycles)
{
	return cycles > 0 ? (uint64_t)(int64_t)(cycles * TICKS + 0.5) : 0;
}

/* Finds the warp that @scheduler will issue next, and when. */
static void choose(const struct core *core, struct warp_scheduler *scheduler)
{
	uint64_t best = UINT64_MAX, earliest = MAX(core->now, scheduler->issue_at);
	unsigned int last = scheduler->last;
	/* Where age counts, a warp that has begun a run of accesses also keeps its turn. */
	const unsigned int first = last + !(core->gpu->issues_oldest_first &&
					    scheduler->pipe[last] >= ARITHMETIC_PIPES &&
					    scheduler->run < LONGEST_RUN);

	scheduler->chosen = last;
	scheduler->chosen_at = earliest;
	if (MAX(scheduler->ready_at[last], scheduler->free_at[scheduler->pipe[last]]) <= earliest)
		return;
	for (unsigned int index = 0; index < scheduler->warp_count; index++) {
		uint64_t at = MAX(MAX(scheduler->ready_at[index], earliest),
				  scheduler->free_at[scheduler->pipe[index]]);
		/* Accesses wait in a queue of their own, where age is no advantage. */
		uint64_t age = scheduler->pipe[index] < ARITHMETIC_PIPES ? scheduler->age[index] :
									   0;

		/*
		 * The time is in the high bits, then the age, and then the distance after the warp
		 * whose turn it is. So the least is the earliest warp, and a tie goes to the oldest or the next.
		 */
		best = MIN(best, (at << AGE_BITS | age) << INDEX_BITS |
					 ((index - first) & low_bits(INDEX_BITS)));
	}
	scheduler->chosen_at = best >> (AGE_BITS + INDEX_BITS);
	scheduler->chosen = (best + first) & low_bits(INDEX_BITS);
}

static void choose_all(struct core *core)
{
	for (unsigned int i = 0; i < core->gpu->schedulers; i++)
		choose(core, &core->schedulers[i]);
}

static void begin_step(struct core *core, struct core_warp *warp)
{
	const struct machine_block *block = &core->machine->blocks[warp->step->block];
	double *tallies = core->replay.tallies;

	warp->next = block->instructions;
	warp->fetch_interval = ticks(block->fetch_interval);
	warp->weight = warp->spans[warp->step->span].weight;
	for (int pipe = 0; pipe < PIPES; pipe++)
		tallies[TALLY_INSTRUCTIONS + pipe] += warp->weight * block->on_pipe[pipe];
	tallies[TALLY_BUSY + RESOURCE_ISSUE] += warp->weight * block->idle;
	if (warp->step->lanes < core->gpu->warp_width)
		tallies[TALLY_DIVERGED] += warp->weight * block->issued;
}

static uint32_t latest_source(const struct core_warp *warp)
{
	const uint32_t *sources = warp->next->sources;
	uint32_t latest = sources[0];

	for (int i = 1; i < INSTRUCTION_SOURCES; i++)
		latest = warp->scoreboard[sources[i]] > warp->scoreboard[latest] ? sources[i] :
										   latest;
	return latest;
}

/* Moves to the next instruction that needs a scheduler. Returns false if the warp has ended. */
static bool prepare(struct core *core, struct core_warp *warp, uint64_t earliest, enum stall stall)
{
	uint32_t latest;

	while (warp->next->kind >= JOIN) {
		if (warp->next->kind == JOIN) {
			uint64_t *result = &warp->scoreboard[warp->next->result];

			*result = MAX(*result, warp->scoreboard[latest_source(warp)]);
			warp->next++;
		} else if (warp->step++ != warp->last_step) {
			begin_step(core, warp);
		} else {
			warp->scheduler->ready_at[warp->index] = NEVER;
			return false;
		}
	}
	latest = latest_source(warp);
	warp->waits_for = warp->scoreboard[latest] > earliest ? latest : 0;
	warp->stall = stall;
	warp->scheduler->ready_at[warp->index] = MAX(warp->scoreboard[latest], earliest);
	warp->scheduler->pipe[warp->index] = warp->next->pipe;
	return true;
}

static void dispatch(struct core *core, struct group_slot *slot, uint64_t earliest)
{
	const struct group_trace *trace = trace_of_dispatch(core->sample, core->dispatched);
	/* Dispatch takes the same share of a shortened trace as it would of the whole. */
	double shortened = trace->work > 0 ? (double)trace->issued / trace->work : 1;
	double interval = core->gpu->dispatch_interval / core->memory.share;
	uint64_t start = MAX(earliest, core->dispatch_at);

	core->dispatch_at = start + ticks(interval * shortened);
	*slot = (struct group_slot){ .trace = trace,
				     .warps = slot->warps,
				     .dispatch = core->dispatched++ };
	for (uint32_t i = 0; i < trace->warp_count; i++) {
		struct core_warp *warp = &slot->warps[i];

		if (core->gpu->issues_oldest_first)
			warp->scheduler->age[warp->index] = MIN(slot->dispatch, low_bits(AGE_BITS));
		warp->issued_at = core->now;
		warp->step = trace->warps[i].steps;
		warp->last_step = warp->step + trace->warps[i].step_count - 1;
		warp->access = trace->warps[i].accesses;
		warp->spans = trace->warps[i].spans;
		memset(warp->scoreboard, 0,
		       core->machine->scoreboard_size * sizeof(*warp->scoreboard));
		begin_step(core, warp);
		slot->running += prepare(core, warp, start, STALL_DISPATCH);
	}
}

static void retire(struct core *core, struct group_slot *slot, uint64_t at)
{
	if (core->dispatched < core->sample->dispatches) {
		dispatch(core, slot, at + ticks(core->gpu->group_turnaround));
	} else if (core->replay.full_until == 0) {
		core->replay.full_until = core->replay.cycles;
		core->replay.work_while_full = core->work;
	}
}

static void release_barrier(struct core *core, struct group_slot *slot)
{
	uint64_t at = core->now + ticks(core->gpu->barrier_latency);

	slot->at_barrier = 0;
	for (uint32_t i = 0; i < slot->trace->warp_count; i++) {
		if (slot->warps[i].at_barrier)
			slot->running -= !prepare(core, &slot->warps[i], at, STALL_BARRIER);
		slot->warps[i].at_barrier = false;
	}
}

static uint64_t issue_access(struct core *core, struct core_warp *warp)
{
	static const struct access spill = { .cycles = 1, .space = SPACE_PRIVATE };
	const struct instruction *instruction = warp->next;
	const struct group_slot *slot = warp->slot;
	uint32_t wave = slot->dispatch / core->grid->resident;
	const struct mem_request request = {
		.access = instruction->kind == SPILL ? &spill : warp->access++,
		.touches = slot->trace->touches,
		.value = &core->machine->kernel->values[instruction->value],
		.pipe = instruction->pipe,
		.now = (double)core->now / TICKS,
		.weight = warp->weight,
		/* The epoch is 0 outside a loop's window, and else names the wave and span. */
		.window = { warp->step->span ? wave << 24 | warp->step->span : 0,
			    warp->spans[warp->step->span].factor },
		.slot = slot - core->slots,
		.warp = (slot - core->slots) * core->grid->group_warps + (warp - slot->warps),
		.wave = wave,
		.repeat = slot->dispatch / core->sample->traced,
	};
	double ready = memory_access(&core->memory, &request);
	uint64_t accepts_at = ticks(memory_accepts_at(&core->memory, instruction->pipe));

	for (unsigned int i = 0; i < core->gpu->schedulers; i++)
		core->schedulers[i].free_at[instruction->pipe] = accepts_at;
	warp->scheduler->accessed_at = core->now;
	return ticks(ready);
}

static uint64_t issue_arithmetic(const struct core *core, struct warp_scheduler *scheduler,
				 enum pipe pipe)
{
	scheduler->free_at[pipe] = core->now + core->interval[pipe];
	if (pipe == PIPE_SFU && core->gpu->sfu_blocks_cvt)
		scheduler->free_at[PIPE_CVT] = MAX(scheduler->free_at[PIPE_CVT], core->now) +
					       core->interval[PIPE_CVT];
	return core->now + core->latency[pipe];
}

/* Moves the clock to this issue, and charges the time since the last to what delayed the warp. */
static void account(struct core *core, struct core_warp *warp, uint64_t at)
{
	double elapsed = (double)(int64_t)(at - core->now) / TICKS, cycles = elapsed * warp->weight;
	uint64_t ready_at = warp->scheduler->ready_at[warp->index];
	const struct instruction *producer = core->producers[warp->waits_for];
	enum stall stall = warp->stall;
	uint32_t loc = warp->next->loc;

	if (warp->waits_for)
		stall = producer->kind == ACCESS ? STALL_MEMORY : STALL_DEPENDENCY;
	if (ready_at == at && stall == STALL_MEMORY)
		loc = producer->loc;
	else if (ready_at == at && stall == STALL_DISPATCH)
		loc = 0;
	core->replay.stalls[stall] += (double)(int64_t)(ready_at - warp->issued_at) * warp->weight;
	core->replay.cycles += cycles;
	core->replay.by_loc[loc] += cycles;
	core->work += warp->weight;
	core->memory.pace += (warp->weight - core->memory.pace) * MIN(elapsed / PACE_CYCLES, 1.0);
	core->now = at;
	warp->issued_at = at;
	if (!warp->slot->started) {
		warp->slot->started = true;
		core->replay.starts[warp->slot->dispatch] = core->replay.cycles;
	}
}

static void issue(struct core *core, struct warp_scheduler *scheduler)
{
	struct core_warp *warp = scheduler->warps[scheduler->chosen];
	const struct instruction *instruction = warp->next;
	struct group_slot *slot = warp->slot;
	uint64_t ready;

	account(core, warp, scheduler->chosen_at);
	scheduler->run = scheduler->last == scheduler->chosen ?
				 scheduler->run + (instruction->pipe >= ARITHMETIC_PIPES) :
				 0;
	scheduler->last = scheduler->chosen;
	scheduler->issue_at = core->now +
			      (1ULL + instruction->idle) * (TICKS / core->gpu->issue_width);
	ready = instruction->pipe >= ARITHMETIC_PIPES ?
			issue_access(core, warp) :
			issue_arithmetic(core, scheduler, instruction->pipe);
	warp->scoreboard[instruction->result] = ready;
	warp->next++;
	if (instruction->kind == BARRIER) {
		scheduler->ready_at[warp->index] = NEVER;
		warp->at_barrier = true;
		slot->at_barrier++;
	} else if (!prepare(core, warp,
			    instruction->kind == BRANCH ? ready : core->now + warp->fetch_interval,
			    STALL_DEPENDENCY)) {
		slot->running--;
	}
	if (slot->at_barrier < slot->running) {
		choose(core, scheduler);
		return;
	}
	release_barrier(core, slot);
	if (!slot->running)
		retire(core, slot, core->now);
	choose_all(core);
}

static void assign_warps(struct core *core)
{
	unsigned int assigned = 0, schedulers = core->gpu->schedulers;

	core->slots = xcalloc(core->grid->resident, sizeof(*core->slots));
	for (unsigned int i = 0; i < MAX_SCHEDULERS; i++) {
		core->schedulers[i].ready_at[0] = NEVER;
		core->schedulers[i].warp_count = 1;
	}
	for (struct group_slot *slot = core->slots; slot < core->slots + core->grid->resident;
	     slot++) {
		/* Otherwise each group's first warp, often the busiest, has one scheduler. */
		size_t rotation = core->grid->group_warps % schedulers ? 0 : slot - core->slots;

		slot->warps = xcalloc(core->grid->group_warps, sizeof(*slot->warps));
		for (struct core_warp *warp = slot->warps;
		     warp < slot->warps + core->grid->group_warps; warp++) {
			warp->slot = slot;
			warp->scheduler = &core->schedulers[(assigned + rotation) % schedulers];
			warp->index = assigned++ / schedulers;
			warp->scoreboard = xcalloc(core->machine->scoreboard_size,
						   sizeof(uint64_t));
			warp->scheduler->warps[warp->index] = warp;
			warp->scheduler->ready_at[warp->index] = NEVER;
			warp->scheduler->warp_count = warp->index + 1;
		}
	}
}

/* Finds which results come from memory. The result of a join does if one of its sources does. */
static void find_producers(struct core *core)
{
	static const struct instruction none;

	core->producers = xcalloc(core->machine->scoreboard_size, sizeof(void *));
	for (uint32_t i = 0; i < core->machine->scoreboard_size; i++)
		core->producers[i] = &none;
	for (uint32_t i = 1; i < core->machine->kernel->block_count; i++) {
		for (const struct instruction *at = core->machine->blocks[i].instructions;
		     at->kind != BLOCK_END; at++) {
			if (at->kind == ACCESS)
				core->producers[at->result] = at;
			for (int n = 0; at->kind == JOIN && at->result >= FIRST_VALUE_ENTRY &&
					n < INSTRUCTION_SOURCES;
			     n++) {
				const struct instruction *source = core->producers[at->sources[n]];

				if (source->kind == ACCESS)
					core->producers[at->result] = source;
			}
		}
	}
}

static void tally_pipes(struct replay *replay, const struct profile *gpu)
{
	replay->tallies[TALLY_BUSY + RESOURCE_ISSUE] /= gpu->schedulers * gpu->issue_width;
	for (int pipe = 0; pipe < PIPES; pipe++) {
		double each = replay->tallies[TALLY_INSTRUCTIONS + pipe] / gpu->schedulers;

		replay->tallies[TALLY_BUSY + RESOURCE_ISSUE] += each / gpu->issue_width;
		if (pipe < ARITHMETIC_PIPES)
			replay->tallies[TALLY_BUSY + pipe] = each * gpu->interval[pipe];
	}
}

/* The lowest goes first. Of two that are ready together, that is the one with the older access. */
static __uint128_t issue_order(const struct warp_scheduler *scheduler)
{
	return (__uint128_t)scheduler->chosen_at << 64 | scheduler->accessed_at;
}

struct replay run_pipeline(const struct machine *machine, const struct grid *grid,
			   const struct group_sample *sample, const struct traffic *traffic)
{
	struct core *core = xcalloc(1, sizeof(*core));
	const struct profile *gpu = machine->gpu;

	*core = (struct core){ .machine = machine, .gpu = gpu, .grid = grid, .sample = sample };
	core->replay.starts = xcalloc(sample->dispatches, sizeof(double));
	core->replay.by_loc = xcalloc(machine->kernel->loc_count, sizeof(double));
	for (int pipe = 0; pipe < ARITHMETIC_PIPES; pipe++) {
		core->interval[pipe] = ticks(gpu->interval[pipe]);
		core->latency[pipe] = ticks(gpu->latency[pipe]);
	}
	memory_init(&core->memory, machine, grid, sample, traffic, core->replay.tallies);
	find_producers(core);
	assign_warps(core);
	for (uint32_t i = 0; i < MIN(grid->resident, sample->dispatches); i++)
		dispatch(core, &core->slots[i], 0);
	choose_all(core);
	for (;;) {
		struct warp_scheduler *first = core->schedulers;

		for (unsigned int i = 1; i < gpu->schedulers; i++)
			first = issue_order(&core->schedulers[i]) < issue_order(first) ?
					&core->schedulers[i] :
					first;
		if (first->chosen_at >= NEVER)
			break;
		/* Another scheduler may have taken a shared pipe since. */
		if (first->free_at[first->pipe[first->chosen]] > first->chosen_at)
			choose(core, first);
		else
			issue(core, first);
	}
	tally_pipes(&core->replay, gpu);
	return core->replay;
}
