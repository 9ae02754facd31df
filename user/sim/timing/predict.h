/* SPDX-License-Identifier: GPL-2.0 */
/* Scales the replay of one core's sample up to the whole launch, and names the bottleneck. */
#ifndef SIM_TIMING_PREDICT_H
#define SIM_TIMING_PREDICT_H

#include "sim/timing/pipeline.h"

struct prediction {
	const struct machine *machine;
	struct grid grid;
	struct group_sample sample;
	double cycles; /* without the fixed cost of a launch */
	double time_us;
	double footprint_bytes; /* the room that it would take in the L2, or 0 if that is little */
	double totals[TALLIES]; /* over the whole GPU */
	double utilisation[RESOURCES]; /* on the busiest core, from 0 to 1 */
	double stalls[STALLS];
	double *by_loc, loc_cycles; /* cycles by source location, and their sum */
	const char *bottleneck;
};

/* The caller sets @machine, @grid and @sample, and zeroes the rest, which this fills in. */
void predict(struct prediction *prediction);
/* @resource is an enum pipe or an enum resource. The name is its key in the answer. */
const char *resource_name(unsigned int resource);

/* Returns a resource's utilisation, with that of any other which takes the same hardware. */
static inline double resource_load(const struct prediction *prediction, unsigned int resource)
{
	const double *busy = prediction->utilisation;

	if (resource == RESOURCE_L2 || resource == RESOURCE_ATOMIC)
		return busy[RESOURCE_L2] + busy[RESOURCE_ATOMIC];
	return busy[resource];
}

static inline double dram_read_bytes(const struct prediction *prediction)
{
	double bytes = 0;

	for (int i = 0; i < CACHES; i++)
		bytes += prediction->totals[TALLY_DRAM_READ_FOR + i];
	return bytes;
}

#endif
