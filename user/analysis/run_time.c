// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/noise.h"
#include "analysis/run_time.h"
#include "analysis/timing.h"

/* Neighbouring occurrences are alike, so their error is taken from the means of a few long batches. */
#define BATCHES 8
/* Fewer values than this show too little of their spread. */
#define MIN_GROUPS 3
/* The standard error of a normal median is this many interquartile ranges, over the root of n. */
#define MEDIAN_ERROR_PER_RANGE 0.93

static int measure_launches(struct run_time *time, const struct capture *capture)
{
	struct timing timing;

	if (timing_of_capture(&timing, capture, NULL))
		return -1;
	if (!timing.repeats || isnan(timing.spread_pct))
		return 0;
	time->count = time->nr_groups = timing.repeats;
	time->ms = timing.median_ns / NS_PER_MS;
	time->spread_ms = time->ms * timing.spread_pct / 100;
	time->error_ms = MEDIAN_ERROR_PER_RANGE * time->spread_ms / sqrt(timing.repeats);
	return 0;
}

static int measure_region(struct run_time *time, const struct summary *summary)
{
	const struct span span = summary_span(summary);
	double sums_ms[BATCHES] = { 0 }, counts[BATCHES] = { 0 }, squares = 0;
	struct span_cursor cursor;
	int found = 0;

	time->count = summary->occurrences;
	time->ms = (double)summary_span_ns(summary) / NS_PER_MS / (double)time->count;
	time->nr_groups = MIN(time->count, BATCHES);
	span_open(&cursor, summary->capture, &span);
	for (uint64_t i = 0; i < time->count && (found = span_next(&cursor)) > 0; i++) {
		const size_t batch = i * time->nr_groups / time->count;

		sums_ms[batch] += (double)(cursor.end_ns - cursor.start_ns) / NS_PER_MS;
		counts[batch]++;
	}
	span_close(&cursor);
	for (size_t i = 0; i < time->nr_groups; i++)
		squares += pow(sums_ms[i] / counts[i] - time->ms, 2);
	if (time->nr_groups > 1)
		time->error_ms = sqrt(squares / (double)(time->nr_groups * (time->nr_groups - 1)));
	return MIN(found, 0);
}

int run_time_measure(struct run_time *time, const struct summary *summary)
{
	*time = (struct run_time){ 0 };
	return summary->region ? measure_region(time, summary) :
				 measure_launches(time, summary->capture);
}

/*
 * Many launches make a median very exact, but a device's state differs from run to run by about as
 * much as from launch to launch. So the middle halves of the launches must not overlap either.
 */
double run_time_margin(const struct run_time *a, const struct run_time *b)
{
	const size_t groups = MIN(a->nr_groups, b->nr_groups);
	const double of_errors = student_t(MAX(groups, MIN_GROUPS) * 2 - 2) *
				 hypot(a->error_ms, b->error_ms);
	const double assumed = groups < MIN_GROUPS ?
				       LENGTH_FACTOR * LENGTH_DEVIATION * hypot(a->ms, b->ms) :
				       0;

	return fmax(fmax(of_errors, assumed), (a->spread_ms + b->spread_ms) / 2);
}
