/* SPDX-License-Identifier: GPL-2.0 */
/* Gives the counts of each occurrence of each marked region. Only those that are open take memory. */
#ifndef METRICS_OCCURRENCES_H
#define METRICS_OCCURRENCES_H

#include "metrics/regions.h"

#define MAX_OPEN_REGIONS 256

/*
 * @name:     its text, or its phase if the walk is @by_phase
 * @start_ns, @end_ns: from the capture's start, as far as it lies in the span
 * @follows:  it began close behind the last of its name, after @pause_ns; see region_sum.h
 */
struct occurrence {
	struct mark_text text, name;
	uint64_t start_ns, end_ns;
	bool follows;
	uint64_t pause_ns;
	struct window counts;
};

/*
 * @begin:     optional; an occurrence of @name has begun within the span
 * @take:      one has ended. It returns 0, or fails and so ends the walk.
 * @unmatched: optional; a mark in the span began or ended no whole region
 */
struct occurrence_sink {
	bool by_phase;
	void (*begin)(void *context, const char *name);
	int (*take)(void *context, const struct occurrence *occurrence);
	void (*unmatched)(void *context, const char *name);
	void *context;
};

/* Adds its counts to the @sum of those before it of the same name. */
void occurrence_add(struct window *sum, const struct occurrence *occurrence,
		    const struct description *description);

/* Gives those that lie in @span, wholly or in part, in the order of their ends. Only its times are used. */
int occurrences_walk(struct capture *capture, const struct window *span,
		     const struct occurrence_sink *sink);

#endif
