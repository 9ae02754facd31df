// SPDX-License-Identifier: GPL-2.0
#include "metrics/region_sum.h"

#define CLOSE_PAUSE_DIVISOR 10

/* Returns how much longer @source's reading may still be one from before @region began. */
static uint64_t stale_for_ns(const struct window *region, const struct source *source)
{
	if (!traits_of(source)->is_level)
		return 0;
	return source->interval_ns - MIN(region->end_ns, source->interval_ns);
}

void region_add_piece(struct window *region, const struct window *piece,
		      const struct description *description)
{
	const uint64_t length_ns = window_length_ns(piece);

	for (size_t i = 0; i < description->nr_sources; i++) {
		const struct source *source = &description->sources[i];

		if (stale_for_ns(region, source))
			region->tallies[i].missing_ns += length_ns;
		else
			tally_add(&region->tallies[i], &piece->tallies[i], source->columns);
	}
	region->end_ns += length_ns;
	region->summed_ns += length_ns;
}

uint64_t region_next_edge(const struct window *region, const struct description *description,
			  uint64_t start_ns)
{
	uint64_t edge_ns = UINT64_MAX;

	for (size_t i = 0; i < description->nr_sources; i++) {
		const uint64_t stale_ns = stale_for_ns(region, &description->sources[i]);

		if (stale_ns)
			edge_ns = MIN(edge_ns, start_ns + stale_ns);
	}
	return edge_ns;
}

bool region_is_followed(uint64_t length_ns, uint64_t pause_ns)
{
	return length_ns && pause_ns <= length_ns / CLOSE_PAUSE_DIVISOR;
}

/* tally_add() takes back the blur of two cuts that meet, so the last cut is moved to meet the next. */
void region_bridge(struct window *sum, uint64_t pause_ns, const struct description *description)
{
	for (size_t i = 0; i < description->nr_sources; i++) {
		struct blur *blur = &sum->tallies[i].blur;

		if (!blur->last_cut_ns)
			continue;
		blur->last_cut_ns += pause_ns;
		blur->sum_ns += MIN(pause_ns, 2 * blur->last_blur_ns);
	}
}
