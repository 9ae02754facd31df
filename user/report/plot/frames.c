// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/alloc.h"
#include "base/units.h"
#include "metrics/envelope.h"
#include "metrics/frame_reader.h"
#include "report/plot/frames.h"

/* A bar is a millisecond wide, or else about this many times narrower than its frames are long. */
#define BAR_DIVISOR 100

static struct frame_bar *bar_for(struct shown_frames *frames, uint64_t frame_ns)
{
	const uint64_t width_ns = MAX(round_length_ns(frame_ns / BAR_DIVISOR), NS_PER_MS);
	const uint64_t length_ns = (frame_ns + width_ns / 2) / width_ns * width_ns;

	for (size_t i = 0; i < frames->nr_bars; i++) {
		if (frames->bars[i].length_ns == length_ns)
			return &frames->bars[i];
	}
	frames->bars = array_grow(frames->bars, frames->nr_bars, sizeof(*frames->bars));
	frames->bars[frames->nr_bars] = (struct frame_bar){ .length_ns = length_ns,
							    .width_ns = width_ns };
	return &frames->bars[frames->nr_bars++];
}

static void add_frame(struct shown_frames *frames, const struct judged_frame *frame,
		      uint64_t end_ns, uint64_t earliest_ns)
{
	const uint64_t frame_ns = frame->length_ns;
	const struct stretch stretch = { end_ns - MIN(frame_ns, end_ns - earliest_ns), end_ns };
	struct frame_bar *bar = bar_for(frames, frame_ns);

	bar->count++;
	bar->late += frame->pace != PACE_STEADY || frame->lateness == LATE_HITCH;
	if (frame_ns > bar->longest_ns) {
		bar->longest = stretch;
		bar->longest_ns = frame_ns;
	}
	if (frames->count == MAX_SHOWN_FRAMES) {
		frames->left_out++;
		return;
	}
	frames->list = array_grow(frames->list, frames->count, sizeof(stretch));
	frames->list[frames->count++] = stretch;
}

int shown_frames_read(struct shown_frames *frames, const struct summary *summary)
{
	struct capture *capture = summary->capture;
	const struct window *span = &summary->whole;
	const int source = frame_source(&capture->description);
	struct frame_reader reader;
	const struct read_frame *frame = &reader.frame;
	int found;

	*frames = (struct shown_frames){ 0 };
	if (source < 0)
		return 0;
	frames_open(&reader, capture, (size_t)source);
	while ((found = frames_next(&reader)) > 0 &&
	       frame->sample.end_ns <= capture->start_ns + span->end_ns) {
		if (frame->judged.length_ns &&
		    frame->sample.end_ns > capture->start_ns + span->start_ns)
			add_frame(frames, &frame->judged, frame->sample.end_ns - capture->start_ns,
				  span->start_ns);
	}
	frames_close(&reader);
	return MIN(found, 0);
}

void shown_frames_free(struct shown_frames *frames)
{
	free(frames->list);
	free(frames->bars);
}
