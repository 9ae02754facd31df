/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A table of the terms of terms.h over time, from which a page works out the value of any run of
 * its rows. The rows lie on a grid. They are also cut at both ends of each stretch that the page
 * links to, so a late frame or a finding has its exact values however coarse the grid is.
 */
#ifndef REPORT_PLOT_SUMS_H
#define REPORT_PLOT_SUMS_H

#include "analysis/stretches.h"
#include "report/plot/terms.h"

/*
 * @edges_ns:  where each row begins, and then where the last one ends
 * @values:    a column for each term, with NaN where it has no value
 * @counted_s: a column for each source; NULL where a row's length serves as its weight
 * @linked:    the stretches that were given
 */
struct sums {
	struct formula_terms terms;
	size_t nr_rows, done;
	uint64_t *edges_ns;
	float **values;
	float **counted_s;
	size_t nr_linked;
	struct stretch *linked;
};

/* Next come sums_link() and formula_of_terms(), then sums_plan(), and then a walk with the sink. */
void sums_init(struct sums *sums, const struct summary *summary);
void sums_free(struct sums *sums);

/* Asks for rows to end where @stretch does. Where there is no room for all, the longest get it. */
void sums_link(struct sums *sums, struct stretch stretch);
/* Chooses the rows. Returns how many values the table takes, which is about @max_values at most. */
size_t sums_plan(struct sums *sums, size_t max_values);
struct window_sink sums_sink(struct sums *sums);

#endif
