/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Chooses and traces the work-groups that the simulated core will run. Fixed budgets bound the
 * sample, so the cost of a simulation does not grow with the grid.
 */
#ifndef SIM_TRACE_SAMPLE_H
#define SIM_TRACE_SAMPLE_H

#include "sim/trace/trace.h"

#define MAX_NEIGHBOURS 5

/*
 * A dispatch is one group's start on the core, and a wave is as many groups as the core holds at
 * once. Work is counted in instructions.
 */
struct group_sample {
	/* Dispatch i runs groups[i % traced]. A repeat is taken to be at other addresses. */
	struct group_trace *groups;
	uint32_t traced, dispatches;
	uint64_t per_core; /* how many groups the busiest core really runs */
	double mean_work; /* a group's mean work, over the whole grid */
	double scatter; /* the standard deviation of the traced groups' work, over its mean */
	double core_work; /* the work of the busiest core */
	/* The grid's first and last group. */
	struct group_trace ends[2];
	/* Adjacent groups along each dimension, which show how much data groups share. */
	struct group_trace neighbours[DIMENSIONS][MAX_NEIGHBOURS];
	uint32_t neighbour_count[DIMENSIONS];
	/* A sample of the groups that do far less work, or NULL. The figures above omit those. */
	struct group_sample *light;
	double light_fraction; /* of the grid's groups */
	double mixing; /* 1 if those lie among the others at random, and 0 if they lie apart */
	struct caveats caveats;
	bool has_history;
	/* The part of the grid whose writes later groups should see, but which was not run. */
	double history_missing;
};

/*
 * Fills in @sample. Fails if a group is too long to trace or, unless ignored, goes out of bounds.
 */
int sample_groups(struct group_sample *sample, const struct machine *machine,
		  const struct grid *grid, bool ignore_bounds);

static inline const struct group_trace *trace_of_dispatch(const struct group_sample *sample,
							  uint32_t dispatch)
{
	return &sample->groups[dispatch % sample->traced];
}

static inline double sample_work(const struct group_sample *sample)
{
	double work = 0;

	for (uint32_t i = 0; i < sample->dispatches; i++)
		work += trace_of_dispatch(sample, i)->work;
	return work;
}

#endif
