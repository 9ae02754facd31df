/* SPDX-License-Identifier: GPL-2.0 */
/* Measures, from a capture, what one launch of a kernel counted and how long it took. */
#ifndef ANALYSIS_COMPARE_MEASUREMENT_H
#define ANALYSIS_COMPARE_MEASUREMENT_H

#include "analysis/compare/launch_index.h"
#include "analysis/timing.h"
#include "metrics/evaluator.h"

/* What is not given is NULL or 0. The times are from the capture's start. */
struct measurement_request {
	const char *kernel;
	const char *region;
	bool has_span;
	uint64_t from_ns, to_ns;
	uint32_t launches;
	double mhz;
};

/* Regions of one kind: those that there are, and the sum of those that were counted whole. */
struct region_sum {
	size_t found, counted;
	struct window window;
};

/*
 * @region:      the text of the launches' regions, or "" for a span
 * @per_region:  launches in each
 * @timing:      the driver's own times, if the capture has them, and their @drift
 * @no_counters: why no counter has a value, or NULL
 * @mhz:         the top-level clock, and @core_mhz the cores'; 0 if unknown
 * @in_program:  the index's entry, if the times are those of a program's own launches. The counts
 *               are then of another launch than the times: one that ran alone, on a rested GPU.
 */
struct measurement {
	const struct description *description;
	struct evaluator *evaluator;
	char region[MARK_SIZE];
	struct region_sum launches, restores, idle;
	uint32_t per_region;
	struct timing timing;
	double drift;
	const char *no_counters;
	double mhz, core_mhz;
	const struct indexed_launch *in_program;
};

/* Call measurement_free() either way. */
int measurement_take(struct measurement *measurement, struct capture *capture,
		     const struct measurement_request *request);
/* Begins a measurement that has no capture, and so no counts, for the reason @why. */
void measurement_without_counts(struct measurement *measurement,
				const struct description *description, const char *why);
/* Replaces the times with those of @launch, and the clocks too where it has them. */
void measurement_use_program(struct measurement *measurement, const struct indexed_launch *launch);
/* Sets the top-level clock unless @mhz is 0. The cores' clock keeps its ratio to that. */
void measurement_set_clock(struct measurement *measurement, double mhz);
void measurement_free(struct measurement *measurement);

/* The top-level clock over the cores'. */
double top_level_ratio(const struct measurement *measurement);
/* A count for one launch, less what the idle GPU and the restoring of buffers add. */
struct value measured_count(const struct measurement *measurement, const char *name);
/* How much other work adds to that count, going by the idle baseline. */
double background_count(const struct measurement *measurement, const char *name);
/* A metric over the launches' regions, with nothing subtracted. */
struct value measured_in_regions(const struct measurement *measurement, const char *name);

#endif
