/* SPDX-License-Identifier: GPL-2.0 */
/* A window is what every source counted in one stretch of time. splitter.h makes them. */
#ifndef METRICS_WINDOW_H
#define METRICS_WINDOW_H

#include "metrics/tally.h"

#define DEFAULT_WINDOW_NS (100 * NS_PER_MS)
/* A last window is mostly noise if it is shorter than the others divided by this. */
#define SLIVER_DIVISOR 10

/*
 * Times are from the start of the capture. There is a tally for each source.
 *
 * @summed_ns: the time of all that was added to it, which need not be in one piece; or 0
 */
struct window {
	uint64_t start_ns;
	uint64_t end_ns;
	struct tally *tallies;
	uint64_t summed_ns;
};

static inline uint64_t window_length_ns(const struct window *window)
{
	return window->end_ns - window->start_ns;
}

void window_init(struct window *window, const struct description *description);
void window_free(struct window *window, const struct description *description);
/* Empties the tallies, and leaves the times. */
void window_clear(struct window *window, const struct description *description);
/* These two change only the tallies, so the caller must set the times. */
void window_add(struct window *sum, const struct window *part,
		const struct description *description);
void window_subtract(struct window *rest, const struct window *part,
		     const struct description *description);

/* The most samples that any hardware source has in the window. */
uint64_t window_samples(const struct window *window, const struct description *description);

/* Whether windows of @length_ns are finer than samples of @interval_ns. */
bool window_is_too_fine(uint64_t length_ns, uint64_t interval_ns);
/* The length of window for samples of @interval_ns. @every_ns is what the user asked for, or 0. */
uint64_t window_length_for(uint64_t every_ns, uint64_t interval_ns);

#endif
