/* SPDX-License-Identifier: GPL-2.0 */
/* How each figure of a run varies over time, in a form that suits every kind of metric. */
#ifndef ANALYSIS_SERIES_H
#define ANALYSIS_SERIES_H

#include "metrics/summary.h"

#define MIN_SERIES 8
#define MAX_SERIES 1024

/*
 * @why:      the reason that the figure has no levels, or NULL
 * @value:    the figure over the whole run, which is also the mean of @levels
 * @seconds:  the run's length; for a region it is the number of occurrences, so that runs are
 *            lined up by the work done, however fast that was
 * @is_total: the figure grows with the run's length, as a count does. A region's totals are for
 *            one occurrence, and so do not.
 * @levels:   for each of @count equal windows, what the figure would be if the whole run were
 *            like that window
 */
struct level_series {
	const char *why;
	double value;
	double seconds;
	bool is_total;
	bool is_reading; /* of a sensor */
	size_t count;
	double *levels;
};

/*
 * Walks the capture again, and gives a series for each figure of a summary that has run, the hidden
 * ones too. Free them with series_free(). Returns NULL on a failure.
 */
struct level_series *series_measure(const struct summary *summary);
/* What a figure is divided by: the number of a region's occurrences if it is a total, and else 1. */
double series_divisor(const struct summary *summary, const struct figure *figure);
void series_free(struct level_series *series, size_t nr_figures);

#endif
