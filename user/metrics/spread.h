/* SPDX-License-Identifier: GPL-2.0 */
/* The distribution of a metric over windows, in fixed memory. */
#ifndef METRICS_SPREAD_H
#define METRICS_SPREAD_H

#include "base/macros.h"

/* It starts zeroed. */
struct spread {
	uint64_t count;
	uint32_t lowest;
	uint32_t highest;
	struct bucket *buckets;
};

void spread_add(struct spread *spread, double value);
/*
 * The nearest-rank percentile, of a spread that is not empty. It is a value
 * that occurred, at most 0.8% above the exact one; 100 gives the exact peak.
 */
double spread_percentile(const struct spread *spread, unsigned int percent);
void spread_free(struct spread *spread);

#endif
