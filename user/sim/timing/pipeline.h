/* SPDX-License-Identifier: GPL-2.0 */
/* One core, cycle by cycle: its warp schedulers replay the sample's traces. */
#ifndef SIM_TIMING_PIPELINE_H
#define SIM_TIMING_PIPELINE_H

#include "sim/timing/memory.h"

/* What a warp waits for. */
enum stall {
	STALL_MEMORY,
	STALL_DEPENDENCY,
	STALL_BARRIER,
	STALL_LAUNCH,
	STALLS
};

/* Times are in cycles, with what the traces left out. */
struct run {
	double cycles;
	double *starts; /* by launch */
	/* When the core first had a free slot and no group for it, and the work done by then. */
	double full_until, work_while_full;
	double tallies[TALLIES];
	double stalls[STALLS]; /* summed over the warps */
	double *by_place;
};

struct run run_pipeline(const struct machine *machine, const struct grid *grid,
			const struct sample *sample, const struct flow *flows);

#endif
