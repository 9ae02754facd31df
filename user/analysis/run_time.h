/* SPDX-License-Identifier: GPL-2.0 */
/* How long one piece of a run's work takes: an occurrence of a region, or a launch of a kernel. */
#ifndef ANALYSIS_RUN_TIME_H
#define ANALYSIS_RUN_TIME_H

#include "metrics/summary.h"

/*
 * @count:     of occurrences or launches; 0 if the run has neither
 * @ms:        the mean of the occurrences, or the median of the launches
 * @spread_ms: the interquartile range of the launches; 0 for a region
 * @error_ms:  the standard error of @ms, which was estimated from @nr_groups values
 */
struct run_time {
	uint64_t count;
	double ms;
	double spread_ms;
	double error_ms;
	size_t nr_groups;
};

/* It is of @summary's region if that has one, and else of the launches of soctap run. */
int run_time_measure(struct run_time *time, const struct summary *summary);
/* How far the times of two runs may differ by chance, in milliseconds. */
double run_time_margin(const struct run_time *a, const struct run_time *b);

#endif
