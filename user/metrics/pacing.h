/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds the length of each frame, and judges it as PerfDog does: a frame is a jank if it takes
 * longer than two frames of a film, and over twice the mean of the three before it.
 *
 * A source of frames has a record for each frame, and further records while no frame comes. So one
 * frame may span several samples, of which all but the last are called silence here.
 */
#ifndef METRICS_PACING_H
#define METRICS_PACING_H

#include "capture/reader.h"

/* A frame counts as this many parts, so that it can be split between windows like other counts. */
#define FRAME_PARTS UINT64_C(1000000000)
#define JANK_HISTORY 3

enum pace {
	PACE_STEADY,
	PACE_JANK,
	PACE_BIG_JANK,
};

/* What hitch.h makes of a frame. A pause could be a freeze, or a screen with nothing new to show. */
enum lateness {
	LATE_NOT,
	LATE_HITCH,
	LATE_PAUSE,
};

/*
 * The frame that a sample lies in.
 *
 * @length_ns:  0 unless the frame ends with that sample
 * @late_ns:    by how much a hitch exceeds the app's pace
 * @is_unknown: frames may have been missed in this time
 * @is_still:   it is no hitch, and the app had drawn for less time than it then rested
 */
struct judged_frame {
	uint64_t length_ns;
	enum pace pace;
	enum lateness lateness;
	uint64_t late_ns;
	bool is_unknown;
	bool is_still;
};

/*
 * What is remembered from one sample to the next. It starts zeroed.
 *
 * @recent:    a ring with the lengths of the last frames
 * @known:     how many frames have been measured since the last gap or loss
 * @waited_ns: the time since the last frame
 */
struct pacing {
	uint64_t recent[JANK_HISTORY];
	uint64_t known;
	uint64_t waited_ns;
};

/* The index of the source that has an app's frames, or -1. */
static inline int frame_source(const struct description *description)
{
	return description_find(description, SOURCE_FRAMES);
}

/* Judges the frame that the next @sample lies in, and turns the sample's count into parts. */
struct judged_frame pacing_judge(struct pacing *pacing, struct sample *sample);

#endif
