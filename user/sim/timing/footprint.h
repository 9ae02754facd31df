/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Estimates what one core's sample cannot show by itself: how much of each buffer the whole GPU
 * must fetch from DRAM, when all of its cores share one L2.
 */
#ifndef SIM_TIMING_FOOTPRINT_H
#define SIM_TIMING_FOOTPRINT_H

#include "sim/trace/sample.h"

/* How the launch uses one region (ir.h). A wave is as many groups as one core holds at once. */
struct traffic {
	/*
	 * A shared allocation is divided into the parts that the launch uses apart. Each is counted
	 * for one of its regions, which has the part's first address here. Any other region has 0.
	 */
	uint64_t part_start;
	double span; /* bytes from the lowest address touched to the highest */
	double in_l2; /* the room that it would take there; 0 if all buffers fit with ease */
	/*
	 * The part of a wave's lines that it must itself move to or from DRAM. The rest are moved
	 * by another core or an earlier wave, or are still in the L2 from the last launch.
	 */
	double dram_share;
	/* As many slices of the L2 would serve its atomics as fast, if they were spread evenly. */
	double slices;
	bool scattered; /* its bursts seldom share a page of DRAM */
	bool needs_fill; /* its writes leave gaps, and so DRAM is read as well */
	bool stays_in_l1; /* it is small and often read, so it misses only at first */
};

/* Returns an array with an item for each of the kernel's regions. */
struct traffic *find_traffic(const struct group_sample *sample, const struct machine *machine,
			     const struct grid *grid);
/* Returns the bytes of L1 that local memory leaves, on a GPU where the two share their storage. */
uint64_t l1_capacity(const struct machine *machine, const struct grid *grid);

/* Returns the region whose traffic includes @address. */
static inline uint32_t traffic_index(const struct traffic *traffic, const struct kernel *kernel,
				     uint64_t address)
{
	uint32_t best = region_of(address);
	uint64_t start = 0;

	for (uint32_t i = best; i; i = kernel->regions[i].next_shared) {
		if (traffic[i].part_start <= address && traffic[i].part_start > start) {
			best = i;
			start = traffic[i].part_start;
		}
	}
	return best;
}

/* Whether each resident group has its own copy of the space, which the next group then reuses. */
static inline bool is_per_slot(enum space space)
{
	return space == SPACE_PRIVATE || space == SPACE_LOCAL;
}

#endif
