/* SPDX-License-Identifier: GPL-2.0 */
/* The counts of every marked region in a span, added up by text or by phase, in bounded memory. */
#ifndef METRICS_REGION_GROUPS_H
#define METRICS_REGION_GROUPS_H

#include "metrics/occurrences.h"

#define MAX_REGION_GROUPS 64
#define FEW_REGION_TEXTS 8

/*
 * @count:     the regions that lie in the span, wholly or in part
 * @unmatched: marks in the span that began or ended no whole region
 * @sum:       the counts of those regions, which last @total_ns together
 */
struct region_group {
	char text[MARK_SIZE];
	uint64_t count;
	uint64_t unmatched;
	uint64_t total_ns;
	struct window sum;
};

/*
 * The groups are in the order of their first marks. @left_out counts the regions that got no group,
 * because there were MAX_REGION_GROUPS already.
 */
struct region_groups {
	size_t count;
	struct region_group *list;
	uint64_t left_out;
	bool by_phase;
};

/* Only the times of @span are used. The caller frees @groups even after a failure. */
int region_groups_read(struct region_groups *groups, struct capture *capture,
		       const struct window *span);
/* The same, but beyond a few texts it joins those that differ only in their numbers. */
int region_groups_read_phases(struct region_groups *groups, struct capture *capture,
			      const struct window *span);
const struct region_group *region_groups_find(const struct region_groups *groups, const char *name);
void region_groups_free(struct region_groups *groups, const struct description *description);

#endif
