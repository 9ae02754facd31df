// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/alloc.h"
#include "metrics/window.h"

void window_init(struct window *window, const struct description *description)
{
	*window = (struct window){ .tallies = xcalloc(description->nr_sources,
						      sizeof(struct tally)) };
	for (size_t i = 0; i < description->nr_sources; i++)
		window->tallies[i].counts = xcalloc(description->sources[i].columns,
						    sizeof(uint64_t));
}

void window_free(struct window *window, const struct description *description)
{
	for (size_t i = 0; window->tallies && i < description->nr_sources; i++) {
		free(window->tallies[i].counts);
		histogram_free(&window->tallies[i].frames.lengths);
	}
	free(window->tallies);
}

void window_clear(struct window *window, const struct description *description)
{
	window->summed_ns = 0;
	for (size_t i = 0; i < description->nr_sources; i++) {
		struct tally *tally = &window->tallies[i];

		memset(tally->counts, 0, description->sources[i].columns * sizeof(uint64_t));
		histogram_free(&tally->frames.lengths);
		*tally = (struct tally){ .counts = tally->counts };
	}
}

void window_add(struct window *sum, const struct window *part,
		const struct description *description)
{
	sum->summed_ns += part->summed_ns ?: window_length_ns(part);
	for (size_t i = 0; i < description->nr_sources; i++)
		tally_add(&sum->tallies[i], &part->tallies[i], description->sources[i].columns);
}

void window_subtract(struct window *rest, const struct window *part,
		     const struct description *description)
{
	rest->summed_ns -= MIN(part->summed_ns ?: window_length_ns(part), rest->summed_ns);
	for (size_t i = 0; i < description->nr_sources; i++)
		tally_subtract(&rest->tallies[i], &part->tallies[i],
			       description->sources[i].columns);
}

uint64_t window_samples(const struct window *window, const struct description *description)
{
	uint64_t samples = 0;

	for (size_t i = 0; i < description->nr_sources; i++) {
		if (source_is_hardware(&description->sources[i]))
			samples = MAX(samples, window->tallies[i].samples);
	}
	return samples;
}

/* A tool's intervals run a little over what it was told, so a tenth is allowed. */
bool window_is_too_fine(uint64_t length_ns, uint64_t interval_ns)
{
	return interval_ns > length_ns + length_ns / 10;
}

/* By default a window is whole samples, so that none has to be shared. */
uint64_t window_length_for(uint64_t every_ns, uint64_t interval_ns)
{
	const uint64_t length_ns = every_ns ?: DEFAULT_WINDOW_NS;
	uint64_t whole_ns;

	if (window_is_too_fine(length_ns, interval_ns))
		return interval_ns;
	if (every_ns || !interval_ns)
		return length_ns;
	whole_ns = howmany(length_ns, interval_ns) * interval_ns;
	/* The default stays if it is within about a tenth of a whole number of samples. */
	return window_is_too_fine(length_ns, whole_ns) &&
			       window_is_too_fine(whole_ns - interval_ns, length_ns) ?
		       whole_ns :
		       length_ns;
}
