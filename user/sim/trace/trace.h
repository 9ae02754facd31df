/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace of one work-group: the blocks that each of its warps runs, and the cache lines that
 * their accesses touch. A trace holds no times. It keeps only part of a long loop, and gives that
 * part a weight for the iterations that were left out (see loops.c). A weight of 8 means that
 * each recorded instruction stands for 8 real ones.
 *
 * A sector is the part of a cache line that can be fetched by itself.
 */
#ifndef SIM_TRACE_TRACE_H
#define SIM_TRACE_TRACE_H

#include "sim/grid.h"
#include "sim/machine.h"
#include "sim/trace/history.h"

/* One cache line's part in an access. */
struct touch {
	uint64_t line : 49;
	uint64_t sectors : 8; /* a bit for each that is touched */
	/*
	 * For an atomic, its passes: a pass updates different words of one sector. For any other
	 * access, a checksum of which words of the line it begins at.
	 */
	uint64_t detail : 6;
	uint64_t partial : 1; /* the access does not cover all bytes of its sectors */
};

/* One warp's load, store or atomic. Its touches are a range of the group's array. */
struct access {
	uint32_t first_touch;
	uint16_t touch_count;
	uint16_t cycles; /* how long it occupies its pipe */
	uint16_t bytes;
	uint8_t space;
};

/* A stretch of a trace that stands for @factor times as much work. Span 0 is the whole trace. */
struct span {
	uint32_t parent;
	double factor;
	double weight; /* @factor times the factors of the spans around it */
};

/* One run of a block, by @lanes of a warp's lanes. */
struct trace_step {
	uint32_t block;
	uint32_t span : 24;
	uint32_t lanes : 8;
};

struct warp_trace {
	struct trace_step *steps;
	struct access *accesses; /* in the order of the steps' instructions */
	struct span *spans;
	uint32_t step_count, access_count, span_count;
};

/* The bytes of a region from @start up to @end. An @end of 0 means none. */
struct byte_range {
	uint64_t start, end;
};

/* What is done with a region. An image's texels count in the order of its rows. */
struct region_use {
	struct byte_range read, written; /* an atomic counts as a read */
	double stored; /* bytes, each as often as it is written */
	bool is_extrapolated; /* some of those stand for iterations that were left out */
};

static inline void widen_range(struct byte_range *range, struct byte_range other)
{
	if (!other.end)
		return;
	range->start = range->end ? MIN(range->start, other.start) : other.start;
	range->end = MAX(range->end, other.end);
}

struct group_trace {
	uint64_t index;
	struct warp_trace *warps;
	uint32_t warp_count;
	struct touch *touches;
	uint32_t touch_count;
	double work; /* the instructions that the group would really issue */
	uint64_t issued; /* the instructions that the trace holds */
	uint64_t evaluations; /* the cost of tracing it, in values evaluated */
	struct region_use *uses; /* by region; NULL unless the options have notes_uses */
};

struct tracer;

/* How much work tracing a group may take, and the short cuts that keep it within that. */
struct trace_limits {
	/*
	 * A counted loop that carries state, or has other exits, runs exactly up to this iteration.
	 * From then on it is extrapolated, and its state is lost.
	 */
	uint64_t exact_iterations;
	/* The first warp to get that far runs on instead, to see whether the loop ends early. */
	bool finds_exits;
	uint64_t max_evaluations;
};

/* What the user must be told about the traces so far. Each is a source location, or 0. */
struct caveats {
	uint32_t approximated; /* a loop whose state was lost to extrapolation */
	uint32_t ran_to_bound; /* such a loop, whose other exits were not followed */
	uint32_t never_ran; /* a line with an access that no lane made */
};

struct trace_options {
	/* A trace keeps about this many instructions of each loop. */
	uint64_t loop_budget;
	struct trace_limits limits;
	bool ignore_bounds, notes_uses;
	struct history *history; /* may be NULL */
	/* The group is run only to add its writes to @history, and its trace stays empty. */
	bool makes_history;
};

enum trace_result {
	TRACE_FAILED = -1,
	TRACE_DONE,
	TRACE_TOO_LONG, /* the error says where */
};

/* The tracer is the interpreter. One serves for all groups, and gathers their caveats. */
struct tracer *tracer_new(const struct machine *machine, const struct grid *grid);
/* Traces the grid's group number @index. Call trace_free() whatever the result. */
enum trace_result trace_group(struct tracer *tracer, const struct trace_options *options,
			      uint64_t index, struct group_trace *trace);
struct caveats tracer_caveats(const struct tracer *tracer);
void trace_free(struct group_trace *trace);

/* An access as trace_visit() gives it, with its own touches. */
struct traced_access {
	const struct access *access;
	const struct touch *touches;
	const struct value *value;
	double weight;
};

/* Calls @visit for each access of the group, a warp at a time. */
void trace_visit(const struct group_trace *trace, const struct machine *machine,
		 void (*visit)(void *context, const struct traced_access *at), void *context);
void trace_dump(const struct group_trace *trace, const struct machine *machine, FILE *out);

/* Counts the bits of a mask of sectors, without the instruction that some x86-64 CPUs lack. */
static inline unsigned int count_sectors(unsigned int sectors)
{
	/* Hexadecimal digit n, from the right, is the number of bits that are set in n. */
	const uint64_t counts = UINT64_C(0x4332322132212110);

	return ((counts >> (4 * (sectors & 15))) & 15) + ((counts >> (4 * (sectors >> 4))) & 15);
}

#endif
