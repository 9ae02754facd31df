// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/timing.h"

/* The median of fewer launches is mostly noise. */
#define LEAST_QUARTER 5

/* Interpolates between the two nearest ranks. */
static double quantile(const uint64_t *sorted, uint32_t count, double fraction)
{
	double rank = fraction * (count - 1);
	uint64_t below = sorted[(size_t)floor(rank)], above = sorted[(size_t)ceil(rank)];

	return (double)below + (rank - floor(rank)) * (double)(above - below);
}

void timing_summarise(struct timing *timing, uint64_t *ns, uint32_t count)
{
	double range;

	qsort(ns, count, sizeof(*ns), compare_u64);
	range = quantile(ns, count, 0.75) - quantile(ns, count, 0.25);
	timing->repeats = count;
	timing->min_ns = (double)ns[0];
	timing->max_ns = (double)ns[count - 1];
	timing->median_ns = quantile(ns, count, 0.5);
	timing->spread_pct = timing->median_ns > 0 ? 100 * range / timing->median_ns : NAN;
}

static double find_drift(uint64_t *ns, uint32_t count)
{
	const uint32_t quarter = count / 4;
	struct timing first, last;

	if (quarter < LEAST_QUARTER)
		return 1;
	timing_summarise(&first, ns, quarter);
	timing_summarise(&last, ns + count - quarter, quarter);
	return first.median_ns > 0 ? last.median_ns / first.median_ns : 1;
}

int timing_of_capture(struct timing *timing, const struct capture *capture, double *drift)
{
	const struct launch_facts *launch = &capture->description.launch;
	uint32_t count = 0;
	uint64_t *ns = NULL;
	int err = launch->per_region ? capture_times(capture, &ns, &count) : 0;

	*timing = (struct timing){ .kernel = launch->kernel, .device = launch->device };
	if (drift)
		*drift = find_drift(ns, count);
	if (count)
		timing_summarise(timing, ns, count);
	free(ns);
	return err;
}
