/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An envelope holds metrics over time for a chart, in bounded memory. The span is divided into
 * steps. For each curve a step has a band: its exact mean, and the lowest and highest value of the
 * much shorter windows in it, so that a spike keeps its height. Further zoom levels hold the same
 * in longer steps.
 */
#ifndef METRICS_ENVELOPE_H
#define METRICS_ENVELOPE_H

#include "metrics/summary.h"

/* This is a whole number of frames at 60 and 120 fps. A mean over less beats against the frames. */
#define TREND_NS (50 * NS_PER_MS)
#define MAX_LEVELS 16
#define MAX_ENVELOPES 2
#define MAX_OTHER_SINKS 2

/* A total would grow with the step, so it is divided by the time that it stands for. */
enum curve_divisor {
	PER_NOTHING,
	PER_GPU_SECOND,
	PER_SECOND_AWAKE,
};

/* A curve is one metric over time. @index is its place among the values of the evaluator. */
struct curve {
	int index;
	enum curve_divisor per;
};

/* All three are NaN where nothing was counted. */
struct band {
	float low, mean, high;
};

/*
 * The span in @count steps, of which the last takes what is left.
 *
 * @bands: those of the first step for every curve, then those of the second
 * @sum:   the counts so far of step number @done
 */
struct zoom_level {
	uint64_t step_ns;
	size_t count;
	size_t done;
	struct band *bands;
	struct window sum;
};

/* The lows and highs come from windows that are at most @grain_ns long. */
struct envelope {
	const struct summary *summary;
	struct evaluator *evaluator;
	size_t nr_curves;
	struct curve *curves;
	uint64_t grain_ns;
	size_t nr_levels;
	struct zoom_level levels[MAX_LEVELS];
};

/*
 * @step_ns:    is made longer if a curve would take more than @max_values
 * @max_values: three for each step of the first level, and one for each of the others
 * @zoomable:   add ever coarser levels, because the mean of a ratio's means is not its mean
 */
struct envelope_request {
	uint64_t step_ns;
	uint64_t grain_ns;
	size_t max_values;
	bool zoomable;
};

/*
 * @summary must have run, and gives the span. Next come envelope_add_curve(), envelope_plan() and
 * envelopes_fill(), in that order.
 */
void envelope_init(struct envelope *envelope, const struct summary *summary);
void envelope_free(struct envelope *envelope);

/* Returns the curve's number. */
size_t envelope_add_curve(struct envelope *envelope, struct curve curve);
/* Chooses the steps, once all curves are added. Returns how many values the curves take in all. */
size_t envelope_plan(struct envelope *envelope, const struct envelope_request *request);
/*
 * Fills up to MAX_ENVELOPES envelopes of one summary in one walk. The same walk feeds up to
 * MAX_OTHER_SINKS @others.
 */
int envelopes_fill(struct envelope *envelopes, size_t count, const struct window_sink *others,
		   size_t nr_others);

/*
 * Where @step begins, from the capture's start. The level's count gives the end of the last step.
 */
uint64_t envelope_edge_ns(const struct envelope *envelope, const struct zoom_level *level,
			  size_t step);
struct band envelope_band(const struct envelope *envelope, const struct zoom_level *level,
			  size_t step, size_t curve);
/*
 * Whether the value @index of @evaluator depends on @source, and so is null while that source is not
 * counted. It finds out by evaluating the whole span without the source.
 */
bool value_rests_on(const struct summary *summary, struct evaluator *evaluator, int index,
		    size_t source);
bool envelope_rests_on(const struct envelope *envelope, size_t curve, size_t source);

/* The first of 1, 2, 5, 10, 20 and so on that is no less than @ns. */
uint64_t round_length_ns(uint64_t ns);

#endif
