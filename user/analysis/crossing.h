/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the moment at which a check changed, given two windows in a row that it judges differently. */
#ifndef ANALYSIS_CROSSING_H
#define ANALYSIS_CROSSING_H

#include "analysis/judge.h"
#include "analysis/sliced_window.h"

/*
 * The check changed between these two times, which are edges of slices. The slices between
 * them have a good part of both sides.
 */
struct crossing {
	uint64_t early_ns;
	uint64_t late_ns;
};

/*
 * @was, @is:      the check's result in the window @before and in the one @after: 1, 0 or null
 * @not_before_ns: the time of its last change
 */
struct change_of_check {
	const struct check *check;
	const struct sliced_window *before, *after;
	struct value was, is;
	uint64_t not_before_ns;
};

struct crossing_finder;

struct crossing_finder *crossing_finder_new(const struct description *description,
					    struct judge *judge);
void crossing_finder_free(struct crossing_finder *finder);
/* If the slices show no clear moment, the result is the edge between the two windows. */
struct crossing crossing_find(struct crossing_finder *finder, const struct change_of_check *change);

#endif
