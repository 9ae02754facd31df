/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A figure is one metric over a span, the time that is reported on. It has the metric's value with
 * its evidence, and the spread of its values over the span's windows.
 */
#ifndef METRICS_FIGURE_H
#define METRICS_FIGURE_H

#include "metrics/condition.h"
#include "metrics/evaluator.h"

/*
 * @index:       its place among the evaluator's values
 * @value:       with @evidence, that of the current window, and at last that of the whole span
 * @is_shared:   that value is a share of samples which other windows have a large part of too
 * @is_column:   the table of text that has the series shows it
 * @spread:      the values that it had in the windows
 * @too_fine:    the windows that were asked for are shorter than its samples
 * @counted_ns:  the time that was counted in its windows
 * @resolved_ns: the part of that in windows whose samples were short enough for them
 * @coarse_ns:   the part in windows whose samples were too long
 */
struct figure {
	const char *name;
	const char *unit;
	int index;
	struct value value;
	struct evidence evidence;
	bool is_shared, is_column;
	struct histogram spread;
	bool too_fine;
	bool is_one_sample;
	double counted_ns, resolved_ns, coarse_ns;
};

/* Whether it is bytes, joules or time, which are given for one occurrence of a region that repeats. */
bool figure_is_amount(const struct figure *figure);

/* Sets its value and evidence, from the @values that evaluator_run_with_evidence() has just given. */
void figure_take(struct figure *figure, const struct evaluator *evaluator,
		 const struct value *values, enum purpose purpose);
/* Adds the window that figure_take() has just seen to the spread. */
void figure_add_window(struct figure *figure, const struct value *values, uint64_t awake_ns);
/*
 * Notes whether @ticks samples of @interval_ns are too few, or too long, for windows of @asked_ns.
 */
void figure_note_samples(struct figure *figure, const struct evaluator *evaluator,
			 uint64_t asked_ns, uint64_t interval_ns, uint64_t ticks);

/*
 * Gives p95 or the peak as a report shows it, or null. The figure must hold the whole span by now.
 */
struct value figure_of_windows(const struct figure *figure, enum statistic statistic);
/* Gives what a budget sees, which is null wherever a value would prove nothing. */
struct value figure_for_budget(const struct figure *figure, enum statistic statistic);

#endif
