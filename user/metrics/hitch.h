/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Judges a frame against the app's own pace, which is taken from the frames on both sides of it.
 * So neither a steady low rate nor a change of the refresh rate makes a frame late.
 *
 * Frame times alone do not tell a frozen app from one that has nothing to draw. A long frame is
 * therefore a hitch only between runs of paced frames that are long beside it.
 */
#ifndef METRICS_HITCH_H
#define METRICS_HITCH_H

#include "metrics/pacing.h"

/* The frames on each side that give the pace. */
#define PACE_FRAMES 16

/*
 * What is remembered of the run of frames since the last pause or gap. It starts zeroed.
 *
 * @recent: a ring with the lengths of its last frames
 * @run_ns: how long it has lasted since its last long freeze
 */
struct hitch_finder {
	uint64_t recent[PACE_FRAMES];
	uint64_t count;
	uint64_t run_ns;
};

/* The lengths of the frames that follow one. It starts zeroed. */
struct frames_ahead {
	uint64_t lengths[PACE_FRAMES];
	size_t count;
};

/* Adds the next frame. Returns false once no later one is of use. */
bool frames_ahead_add(struct frames_ahead *ahead, const struct judged_frame *frame);

/* Whether @frame is slower than those before it. Only then do the frames after it matter. */
bool hitch_is_possible(const struct hitch_finder *finder, const struct judged_frame *frame);
/* Sets the lateness of @frame. Call it with all that pacing_judge() gave, in order. */
void hitch_judge(struct hitch_finder *finder, struct judged_frame *frame,
		 const struct frames_ahead *ahead);

#endif
