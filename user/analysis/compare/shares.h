/* SPDX-License-Identifier: GPL-2.0 */
/* Sums a program's launches by kernel and in all, with the error of their predictions. */
#ifndef ANALYSIS_COMPARE_SHARES_H
#define ANALYSIS_COMPARE_SHARES_H

#include "analysis/compare/launch_index.h"

/*
 * A figure that no launch gives is NaN.
 *
 * @first:       the place in the index of the launch that took the most time
 * @compared:    those of the @distinct launches that have both a time and a prediction
 * @measured_us: the mean of their medians, weighted by their counts, as is @predicted_us. If none
 *               was compared, it is that of the launches that were timed.
 * @mean_error_pct: the mean size of their errors; @weighted_error_pct weighs each by its time
 */
struct launch_sum {
	size_t first, distinct, compared;
	uint64_t count;
	double total_us, compared_us;
	double measured_us, predicted_us;
	double mean_error_pct, weighted_error_pct;
};

/* @predicted_us has a time or NaN for each of the index's launches. */
struct launch_sum sum_launches(const struct launch_index *index, const double *predicted_us);
/* Returns a sum for each kernel's name, with the most time first, for the caller to free. */
struct launch_sum *sum_kernels(const struct launch_index *index, const double *predicted_us,
			       size_t *count);
/* What part of the time of all launches @us is. */
double share_pct(const struct launch_index *index, double us);

#endif
