/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How far the metrics of late frames may differ by chance. A hitch may come in one run and not in the
 * next, which lining the runs up cannot show, so few of them tell little.
 */
#ifndef ANALYSIS_LATE_CHANCE_H
#define ANALYSIS_LATE_CHANCE_H

#include "metrics/summary.h"

/* Sums over the runs of one side. It starts zeroed. @late_share is of each run's time. */
struct late_counts {
	double runs;
	double hitches, janks;
	double late_share;
};

/* Adds a summary that has run. */
void late_counts_add(struct late_counts *counts, const struct summary *summary);
/* The least noise of @metric, whose values on the sides @a and @b are given; 0 for most metrics. */
double late_chance(const char *metric, const struct late_counts *a, double in_a,
		   const struct late_counts *b, double in_b);

#endif
