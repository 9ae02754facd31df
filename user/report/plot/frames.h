/* SPDX-License-Identifier: GPL-2.0 */
/* An app's frames as a page shows them: each in its place, and a histogram of their times. */
#ifndef REPORT_PLOT_FRAMES_H
#define REPORT_PLOT_FRAMES_H

#include "analysis/stretches.h"
#include "metrics/summary.h"

/* This is over an hour at 120 fps. */
#define MAX_SHOWN_FRAMES 450000

/*
 * The frames whose time rounds to @length_ns. That is to a millisecond, or to a few percent for a
 * long frame.
 *
 * @late:    how many of them are janks or hitches
 * @longest: where the longest is, which took @longest_ns
 */
struct frame_bar {
	uint64_t length_ns, width_ns;
	uint64_t count, late;
	struct stretch longest;
	uint64_t longest_ns;
};

/* @list has the first frames, cut to the span. The @bars have all, and are in no order. */
struct shown_frames {
	size_t count;
	struct stretch *list;
	uint64_t left_out;
	size_t nr_bars;
	struct frame_bar *bars;
};

/* Reads the frames that end in @summary's span. The caller frees @frames even after a failure. */
int shown_frames_read(struct shown_frames *frames, const struct summary *summary);
void shown_frames_free(struct shown_frames *frames);

#endif
