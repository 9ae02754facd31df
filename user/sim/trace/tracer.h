/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the interpreter, which the files of this folder share. */
#ifndef SIM_TRACE_TRACER_H
#define SIM_TRACE_TRACER_H

#include "sim/map.h"
#include "sim/trace/trace.h"

#define for_each_lane(lane, mask)                                     \
	for (uint32_t lane##_left = (mask), lane;                     \
	     lane##_left && ((lane) = __builtin_ctz(lane##_left), 1); \
	     lane##_left &= lane##_left - 1)

/* What is being done with a loop's current iteration. loops.c explains the method. */
enum loop_phase {
	PHASE_PLAIN,
	PHASE_WARMING, /* the iteration after a jump, which refills the caches */
	PHASE_WINDOW, /* iterations that stand for those jumped over */
	PHASE_KEPT, /* iterations that stand for the unrecorded ones to come */
	PHASE_UNRECORDED, /* run, but left out of the trace */
};

struct loop_state {
	enum loop_phase phase;
	uint64_t iteration, phase_end;
	uint64_t jump; /* iterations to skip when the window ends */
	bool finding_exit;
	double factor;
	double work_at_start, work_kept;
};

/*
 * A warp that is being traced.
 *
 * @position:   the index of its next value in the block's program
 * @mask:       the lanes that are running the block
 * @unrecorded: how many of the loops around it are in PHASE_UNRECORDED
 * @weight:     how many real instructions each one that it runs now stands for
 */
struct warp {
	unsigned int index;
	uint64_t *registers;
	uint32_t *waiting; /* by block: the lanes that are to run it */
	uint32_t block, position, mask;
	struct loop_state *loops;
	uint32_t loop, span, unrecorded;
	double weight, work;
	uint64_t jobs_taken;
	struct warp_trace *trace;
};

/* Where the interpreter keeps each evaluated value. A slot has a number for each lane. */
struct slots {
	uint32_t *of; /* by value: where its slot begins, in a warp's registers or in @fixed */
	uint64_t *fixed;
	size_t register_count;
	struct id_list *program; /* by block: the values to run */
	struct id_list *phis; /* by block */
	struct id_list *parts; /* by load: the PART values that take its elements */
};

struct tracer {
	const struct machine *machine;
	const struct kernel *kernel;
	const struct profile *gpu;
	const struct grid *grid;
	struct slots slots;
	struct warp *warps;
	uint64_t *windows; /* by loop: the iterations in its window */
	uint64_t *staging; /* for the phis of an edge */
	struct caveats caveats;
	bool warps_interleave;
	bool *accessed; /* by source location: whether any lane has made an access there */
	/* The rest is about the group being traced. */
	const struct trace_options *options;
	struct group_trace *trace;
	size_t touch_room;
	uint64_t group[DIMENSIONS], size[DIMENSIONS];
	struct map written;
	uint64_t draws; /* of random numbers */
	uint64_t *trip_counts; /* by loop: the iterations that a warp ran to its exit, or 0 */
};

struct slots assign_slots(const struct kernel *kernel, unsigned int lanes);

/* Returns the slot of value @id, which the caller may index by lane, and write. */
static inline uint64_t *lanes_of(const struct tracer *tracer, const struct warp *warp, uint32_t id)
{
	return (is_fixed(&tracer->kernel->values[id]) ? tracer->slots.fixed : warp->registers) +
	       tracer->slots.of[id];
}

/* Returns a bit for each lane in which @id is true, even for lanes outside the warp's mask. */
static inline uint32_t true_lanes(const struct tracer *tracer, const struct warp *warp, uint32_t id)
{
	const uint64_t *lanes = lanes_of(tracer, warp, id);
	uint32_t mask = 0;

	for (unsigned int lane = 0; lane < tracer->gpu->warp_width; lane++)
		mask |= (uint32_t)(lanes[lane] & 1) << lane;
	return mask;
}

/* Evaluates a value that depends on the lane or the launch. Returns false for any other. */
bool evaluate_in_warp(const struct tracer *tracer, const struct warp *warp, uint32_t id);
/* Runs a load, store, atomic or image access. Returns -1 if it reports an access out of bounds. */
int run_access(struct tracer *tracer, struct warp *warp, uint32_t id);
void run_image_access(struct tracer *tracer, struct warp *warp, uint32_t id, uint32_t mask);
uint64_t query_image(const struct mem_region *region, enum image_query query);
/* Adds one lane's access of @bytes at @address to the trace's uses, which must not be NULL. */
void note_use(struct tracer *tracer, const struct warp *warp, const struct value *value,
	      uint64_t address, unsigned int bytes);
/* Adds an access to the trace, which touches @bytes at each of @count addresses. */
struct access *record_access(struct tracer *tracer, struct warp *warp, const uint64_t *addresses,
			     unsigned int count, unsigned int bytes);

/*
 * Returns how far a queue's counter has moved when a lane adds to it. The warp's earlier lanes have
 * @taken so much, and all of them take @in_all. Every taker in the launch gets its turn.
 */
uint64_t deal_job(const struct tracer *tracer, struct warp *warp, uint64_t taken, uint64_t in_all);
/* Returns the lanes of @mask whose compare-and-exchange another warp is to beat this time. */
uint32_t find_losers(struct tracer *tracer, const struct warp *warp, const struct value *atomic,
		     uint32_t mask);

/* These access memory as the group sees it. Each work-item, @item, has its own private memory. */
uint64_t storage_read(const struct tracer *tracer, uint64_t address, unsigned int item,
		      unsigned int bytes);
void storage_write(struct tracer *tracer, uint64_t address, unsigned int item, unsigned int bytes,
		   uint64_t number);
/* Forgets all writes, so that the next group sees the manifest's contents. */
void storage_reset(struct tracer *tracer);

/* Sets how many iterations of each loop are recorded in a row, from the options' loop_budget. */
void size_windows(struct tracer *tracer);
/* Leaves and enters loops as the warp's next block requires. */
void follow_loops(struct tracer *tracer, struct warp *warp, uint32_t block);
/* Starts the next iteration for the lanes of @mask. Returns how many iterations they must skip. */
uint64_t repeat_loop(struct tracer *tracer, struct warp *warp, uint32_t mask);

#endif
