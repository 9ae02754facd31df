/* SPDX-License-Identifier: GPL-2.0 */
/* From one core's sample to the whole launch. */
#ifndef SIM_TIMING_PREDICT_H
#define SIM_TIMING_PREDICT_H

#include "sim/timing/pipeline.h"

struct prediction {
	const struct machine *machine;
	struct grid grid;
	struct sample sample;
	double cycles; /* less the launch's overhead */
	double time_us;
	double totals[TALLIES]; /* over the whole GPU */
	double utilisation[RESOURCES]; /* on the busiest core, from 0 to 1 */
	double stalls[STALLS];
	double *by_place, blamed; /* cycles, and their sum */
	const char *bottleneck;
};

/* The machine, the grid and the sample must be there already, and the rest zero. */
void predict(struct prediction *prediction);
const char *resource_name(unsigned int resource);

static inline double dram_read_bytes(const struct prediction *prediction)
{
	double bytes = 0;

	for (int i = 0; i < CACHES; i++)
		bytes += prediction->totals[TALLY_DRAM_READ_FOR + i];
	return bytes;
}

#endif
