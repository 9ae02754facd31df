// SPDX-License-Identifier: GPL-2.0
/*
 * Runs loads, stores and atomics. Each has its bounds checked, moves data only if a branch or an
 * address depends on that, and is added to the trace with the cycles that it holds its pipe for.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "sim/trace/coalesce.h"
#include "sim/trace/evaluate.h"
#include "sim/trace/tracer.h"

struct access *record_access(struct tracer *tracer, struct warp *warp, const uint64_t *addresses,
			     unsigned int count, unsigned int bytes)
{
	struct group_trace *group = tracer->trace;
	struct warp_trace *trace = warp->trace;
	struct access *access;

	if (group->touch_count + MAX_TOUCHES > tracer->touch_room) {
		tracer->touch_room = 2 * tracer->touch_room + (size_t)MAX_TOUCHES;
		group->touches = allocated(
			reallocarray(group->touches, tracer->touch_room, sizeof(struct touch)));
	}
	trace->accesses = array_grow(trace->accesses, trace->access_count, sizeof(*access));
	access = &trace->accesses[trace->access_count++];
	access->first_touch = group->touch_count;
	access->touch_count = coalesce(tracer->gpu, addresses, count, bytes,
				       group->touches + group->touch_count);
	for (unsigned int i = 0; i < count; i++)
		access->bytes += i && addresses[i] == addresses[i - 1] ? 0 : bytes;
	group->touch_count += access->touch_count;
	return access;
}

void note_use(struct tracer *tracer, const struct warp *warp, const struct value *value,
	      uint64_t address, unsigned int bytes)
{
	const struct kernel *kernel = tracer->kernel;
	const struct mem_region *region = region_accessed(kernel, value, address);
	struct region_use *use = &tracer->trace->uses[region - kernel->regions];
	const struct byte_range range = { address - region->address,
					  address - region->address + bytes };

	if (value->op != OP_STORE && value->op != OP_IMAGE_WRITE) {
		widen_range(&use->read, range);
		return;
	}
	widen_range(&use->written, range);
	use->stored += warp->weight * bytes;
	use->is_extrapolated |= warp->weight > 1;
}

/* The lanes' private memory is interleaved word by word, so that the same index coalesces. */
static void record_private(struct tracer *tracer, struct warp *warp, const uint64_t *lanes,
			   uint32_t mask, unsigned int bytes)
{
	const unsigned int width = tracer->gpu->warp_width;
	uint64_t addresses[MAX_TOUCHES];
	unsigned int count = 0;
	struct access *access;

	if (has_arrays_in_registers(tracer->kernel)) {
		record_access(tracer, warp, NULL, 0, bytes)->space = SPACE_PRIVATE;
		return;
	}
	for (unsigned int done = 0; done < bytes; done += WORD_BYTES) {
		for_each_lane(lane, mask) {
			uint64_t offset = region_offset(lanes[lane]);
			uint64_t row = (offset + done) / WORD_BYTES * tracer->grid->group_warps +
				       warp->index;

			addresses[count++] = lanes[lane] - offset +
					     (row * width + lane) * WORD_BYTES;
		}
	}
	access = record_access(tracer, warp, addresses, count, WORD_BYTES);
	access->space = SPACE_PRIVATE;
	access->cycles = MAX(howmany(access->touch_count, tracer->gpu->l1_lines_per_cycle),
			     howmany(bytes, WORD_BYTES));
}

/* Whether every lane has the same address as the lane whose number differs in the bit @apart. */
static bool goes_in_pairs(const uint64_t *addresses, unsigned int count, unsigned int apart)
{
	for (unsigned int i = 0; i < count; i++) {
		if ((i ^ apart) < count && addresses[i] != addresses[i ^ apart])
			return false;
	}
	return true;
}

/*
 * The banks serve wide accesses in phases, each of as many lanes as would fill them once. Lanes
 * share a word only within a phase, and a phase takes as long as its worst conflict. A scratchpad
 * serves twice the lanes if they read in pairs.
 */
static unsigned int bank_cycles(const struct profile *gpu, const uint64_t *addresses, uint32_t mask,
				unsigned int bytes, bool scratchpad)
{
	unsigned int phases = power_of_two_at_most(2 * howmany(bytes, WORD_BYTES) - 1), cycles = 0;
	unsigned int count = __builtin_popcount(mask), lanes;

	if (phases > 1 && scratchpad &&
	    (goes_in_pairs(addresses, count, 1) || goes_in_pairs(addresses, count, 2)))
		phases /= 2;
	lanes = howmany(gpu->warp_width, phases);
	for (uint64_t left = mask; phases--; left >>= lanes) {
		count = __builtin_popcountll(left & low_bits(lanes));
		cycles += MAX(find_conflicts(gpu->banks, addresses, count).words, 1U);
		addresses += count;
	}
	return cycles;
}

/* Whether the compiler combines the lanes' operands first, since it sees one address for all. */
static bool combines_lanes(const struct tracer *tracer, const struct value *atomic)
{
	return tracer->kernel->values[atomic->args[0]].uniform && atomic->variant != OP_COPY &&
	       atomic->variant != OP_SELECT;
}

/* Whether the atomic adds 1. A scratchpad does that for all of a word's lanes in one step. */
static bool counts_lanes(const struct tracer *tracer, const struct value *atomic)
{
	const struct value *amount = &tracer->kernel->values[atomic->args[1]];

	return atomic->variant == OP_ADD && amount->op == OP_CONST && amount->imm == 1;
}

static void record_lanes(struct tracer *tracer, struct warp *warp, const struct value *value,
			 const uint64_t *addresses, uint32_t mask, unsigned int bytes)
{
	const struct profile *gpu = tracer->gpu;
	const unsigned int count = __builtin_popcount(mask);
	/* A longer vector than an instruction can name goes through the banks in pieces. */
	const unsigned int pieces = howmany(value->elements, gpu->vector_elements);
	enum space space = count ? region_at(tracer->kernel, *addresses)->space : SPACE_UNKNOWN;
	bool own_cache = value->space == SPACE_CONSTANT && gpu->constant_cache_bytes;
	bool scratchpad = space == SPACE_LOCAL && gpu->local_bytes;
	struct access *access = record_access(tracer, warp, addresses, scratchpad ? 0 : count,
					      bytes);
	struct conflicts conflicts = { 0 };

	if (own_cache || (value->op == OP_ATOMIC && scratchpad))
		conflicts = find_conflicts(gpu->banks ?: MAX_WARP_WIDTH, addresses, count);
	access->space = space;
	access->cycles = howmany(access->touch_count, gpu->l1_lines_per_cycle);
	if (own_cache)
		access->cycles = conflicts.distinct;
	else if (value->op == OP_ATOMIC && scratchpad)
		access->cycles = (counts_lanes(tracer, value) ? conflicts.words : conflicts.lanes) *
				 howmany(bytes, WORD_BYTES);
	else if (gpu->banks && count)
		access->cycles = pieces *
				 MAX(access->cycles,
				     bank_cycles(gpu, addresses, mask, bytes / pieces, scratchpad));
	/* With no banks, the registers still take only a line's worth in a cycle, even of one address. */
	if (!gpu->banks && !own_cache)
		access->cycles = MAX(access->cycles, howmany(count * bytes, gpu->line_bytes));
	if (value->op == OP_ATOMIC)
		count_passes(gpu, addresses, combines_lanes(tracer, value) ? 1 : count,
			     &tracer->trace->touches[access->first_touch], access->touch_count);
}

static int report_bounds(const struct tracer *tracer, const struct value *value, uint64_t address,
			 unsigned int item)
{
	const struct kernel *kernel = tracer->kernel;
	const struct mem_region *region = value->root ? &kernel->regions[value->root] :
							region_accessed(kernel, value, address);
	uint64_t id[DIMENSIONS];

	for (int i = 0; i < DIMENSIONS; i++) {
		id[i] = kernel->manifest->offset[i] + tracer->group[i] * tracer->grid->local[i] +
			item % tracer->size[i];
		item /= tracer->size[i];
	}
	error_set("work-item (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ") %s %u bytes at byte %" PRId64
		  " of %s, which has %" PRIu64,
		  id[0], id[1], id[2], value->op == OP_LOAD ? "reads" : "writes", lane_bytes(value),
		  (int64_t)(address - region->address), region->name, region->bytes);
	return fail_at(kernel, value->loc,
		       "out of bounds: %s; correct the manifest, or pass --ignore-bounds",
		       error_text());
}

static uint64_t exchange(const struct value *atomic, uint64_t old, uint64_t a, uint64_t b)
{
	if (atomic->variant == OP_SELECT)
		return old == a ? b : old;
	return atomic->variant == OP_COPY ? a : evaluate_pair(atomic->variant, atomic, old, a);
}

static void move_data(struct tracer *tracer, struct warp *warp, uint32_t id, unsigned int lane,
		      uint64_t address)
{
	const struct value *value = &tracer->kernel->values[id];
	unsigned int bytes = howmany(value->bits, 8),
		     item = warp->index * tracer->gpu->warp_width + lane;

	for_each_id(part, tracer->slots.parts[id])
		lanes_of(tracer, warp, part)[lane] =
			storage_read(tracer, address + tracer->kernel->values[part].imm * bytes,
				     item, bytes) &
			low_bits(value->bits);
	for (uint64_t i = 0; value->op == OP_STORE && i < value->elements; i++)
		storage_write(tracer, address + i * bytes, item, bytes,
			      lanes_of(tracer, warp, value->args[1 + i])[lane]);
	if (value->op == OP_ATOMIC) {
		uint64_t old = storage_read(tracer, address, item, bytes);

		storage_write(tracer, address, item, bytes,
			      exchange(value, old, lanes_of(tracer, warp, value->args[1])[lane],
				       lanes_of(tracer, warp, value->args[2])[lane]));
		lanes_of(tracer, warp, id)[lane] = old;
	}
}

/*
 * The lane is told that a rival has just written what it meant to. Memory is left alone, so that it
 * holds only what the kernel could have put there.
 */
static void lose_exchange(const struct tracer *tracer, const struct warp *warp, uint32_t id,
			  unsigned int lane, uint64_t address)
{
	const struct value *atomic = &tracer->kernel->values[id];
	const uint64_t old = storage_read(tracer, address, 0, atomic->bits / 8);
	const uint64_t expected = lanes_of(tracer, warp, atomic->args[1])[lane];
	const uint64_t wanted = lanes_of(tracer, warp, atomic->args[2])[lane];

	lanes_of(tracer, warp, id)[lane] = old == expected ? wanted : old;
}

/* The counter itself is left as it began, and each lane is told what its turn would find there. */
static void take_jobs(struct tracer *tracer, struct warp *warp, uint32_t id, uint32_t mask)
{
	const struct value *atomic = &tracer->kernel->values[id];
	const uint64_t *amounts = lanes_of(tracer, warp, atomic->args[1]);
	const uint64_t first = storage_read(tracer,
					    *lanes_of(tracer, warp, atomic->args[0]) + atomic->imm,
					    0, atomic->bits / 8);
	uint64_t taken = 0, in_all = 0;

	for_each_lane(lane, mask)
		in_all += amounts[lane];
	for_each_lane(lane, mask) {
		const uint64_t amount = amounts[lane];

		lanes_of(tracer, warp, id)[lane] = (first + deal_job(tracer, warp, taken, in_all)) &
						   low_bits(atomic->bits);
		taken += amount;
	}
	warp->jobs_taken += in_all;
}

/* Whether this compares with what the word last held, in a loop that tries until it wins. */
static bool is_retried(const struct kernel *kernel, const struct value *value)
{
	return value->op == OP_ATOMIC && value->variant == OP_SELECT && value->evaluated &&
	       value->space == SPACE_GLOBAL && kernel->blocks[value->block].loop &&
	       !is_fixed(&kernel->values[value->args[1]]);
}

/* Lanes that are masked off must not keep the bits of a wider value that had the slot. */
static void clear_results(const struct tracer *tracer, const struct warp *warp, uint32_t id)
{
	size_t size = tracer->gpu->warp_width * sizeof(uint64_t);

	for_each_id(part, tracer->slots.parts[id])
		memset(lanes_of(tracer, warp, part), 0, size);
	if (tracer->kernel->values[id].op == OP_ATOMIC && tracer->kernel->values[id].evaluated)
		memset(lanes_of(tracer, warp, id), 0, size);
}

int run_access(struct tracer *tracer, struct warp *warp, uint32_t id)
{
	const struct value *value = &tracer->kernel->values[id];
	const uint64_t *base = lanes_of(tracer, warp, value->args[0]);
	uint32_t mask = warp->mask &
			(value->guard ? true_lanes(tracer, warp, value->guard) : UINT32_MAX);
	unsigned int bytes = lane_bytes(value), count = 0;
	uint64_t lanes[MAX_WARP_WIDTH], addresses[MAX_WARP_WIDTH] = { 0 };
	uint32_t losers = 0;
	const bool retried = is_retried(tracer->kernel, value);
	const bool is_queue = tracer->kernel->regions[value->root].deals_jobs && value->evaluated &&
			      is_counter(tracer->kernel, value);

	if (tracer->options->makes_history && !value->evaluated)
		return 0;
	clear_results(tracer, warp, id);
	tracer->accessed[value->loc] |= mask;
	if (value->op >= OP_IMAGE_READ) {
		run_image_access(tracer, warp, id, mask);
		return 0;
	}
	if (retried && tracer->options->history && !tracer->options->makes_history)
		losers = find_losers(tracer, warp, value, mask);
	for_each_lane(lane, mask) {
		uint64_t address = base[lane] + value->imm;

		if (!region_holds(region_accessed(tracer->kernel, value, address), address,
				  bytes)) {
			if (!tracer->options->ignore_bounds && !tracer->caveats.approximated)
				return report_bounds(tracer, value, address,
						     warp->index * tracer->gpu->warp_width + lane);
			mask &= ~(1U << lane);
			continue;
		}
		lanes[lane] = address;
		addresses[count++] = address;
		if (tracer->trace->uses)
			note_use(tracer, warp, value, address, bytes);
		if (losers >> lane & 1)
			lose_exchange(tracer, warp, id, lane, address);
		else if (value->evaluated && !is_queue)
			move_data(tracer, warp, id, lane, address);
		if (retried && tracer->options->makes_history &&
		    lanes_of(tracer, warp, id)[lane] ==
			    lanes_of(tracer, warp, value->args[1])[lane])
			history_count_exchange(tracer->options->history, address);
	}
	if (is_queue)
		take_jobs(tracer, warp, id, mask);
	if (warp->unrecorded || is_in_registers(tracer->kernel, value))
		return 0;
	if (count && region_at(tracer->kernel, *addresses)->space == SPACE_PRIVATE)
		record_private(tracer, warp, lanes, mask, bytes);
	else
		record_lanes(tracer, warp, value, addresses, mask, bytes);
	return 0;
}
