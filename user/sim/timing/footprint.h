/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What one core's sample cannot show by itself: how much of each buffer the
 * whole GPU must fetch from DRAM, when all of its cores share one L2.
 */
#ifndef SIM_TIMING_FOOTPRINT_H
#define SIM_TIMING_FOOTPRINT_H

#include "sim/trace/sample.h"

struct flow {
	double span; /* from the lowest byte touched to the highest */
	/* Of the lines that a wave touches, those that it is the one to move to or from DRAM. */
	double owned;
	bool scattered; /* its bursts seldom share a page of DRAM */
	bool needs_fill; /* its writes leave gaps, and so DRAM is read as well */
	bool stays_in_l1;
};

/* One for each region. */
struct flow *find_flows(const struct sample *sample, const struct machine *machine,
			const struct grid *grid);
/* What the groups' local memory leaves of the L1, where the two share their storage. */
uint64_t l1_capacity(const struct machine *machine, const struct grid *grid);

/* Each resident group has its own, which the next group then reuses. */
static inline bool is_per_slot(enum space space)
{
	return space == SPACE_PRIVATE || space == SPACE_LOCAL;
}

#endif
