/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Adds up one region from the pieces that a walk cuts it into. The reading of a level, such as a
 * clock, holds until the next reading. So the one in force when a region begins describes whatever
 * ran before, and the region leaves each level out for one interval of that level's source.
 */
#ifndef METRICS_REGION_SUM_H
#define METRICS_REGION_SUM_H

#include "metrics/window.h"

/* @region ends at its age, which is its length so far unless it follows another. It grows by @piece. */
void region_add_piece(struct window *region, const struct window *piece,
		      const struct description *description);
/* The latest that its next piece, which begins at @start_ns, may end; or UINT64_MAX. */
uint64_t region_next_edge(const struct window *region, const struct description *description,
			  uint64_t start_ns);

/*
 * Whether a region of @length_ns is followed closely by one that begins after @pause_ns, as a model's
 * tokens are. Such regions are told from the time around them together, and not one by one.
 */
bool region_is_followed(uint64_t length_ns, uint64_t pause_ns);
/* Call it before such a follower is added to @sum. The pause then blurs it, instead of two edges. */
void region_bridge(struct window *sum, uint64_t pause_ns, const struct description *description);

#endif
