/* SPDX-License-Identifier: GPL-2.0 */
/* The distribution of some values, in bounded memory. */
#ifndef METRICS_HISTOGRAM_H
#define METRICS_HISTOGRAM_H

#include "base/macros.h"

/* It starts zeroed. */
struct histogram {
	uint64_t count;
	size_t nr_buckets;
	struct bucket *buckets;
};

void histogram_add(struct histogram *histogram, double value);
void histogram_merge(struct histogram *sum, const struct histogram *part);
/* A bucket keeps its largest value, so a percentile may then be a value that was subtracted. */
void histogram_subtract(struct histogram *rest, const struct histogram *part);
/*
 * Gives the nearest-rank percentile of a histogram that is not empty. It is a value that occurred,
 * at most 0.8% above the exact one; 100 gives the exact peak, and 0 about the least.
 */
double histogram_percentile(const struct histogram *histogram, unsigned int percent);
/* The mean of the highest @percent of its values, rounded up to whole ones. It is as exact. */
double histogram_top_mean(const struct histogram *histogram, unsigned int percent);
void histogram_free(struct histogram *histogram);

#endif
