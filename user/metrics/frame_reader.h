/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the frames of a capture in order, each whole and judged. */
#ifndef METRICS_FRAME_READER_H
#define METRICS_FRAME_READER_H

#include "metrics/hitch.h"

/* All the samples of one frame, joined. Its times are those of the capture's records. */
struct read_frame {
	struct sample sample;
	struct judged_frame judged;
	uint64_t count;
};

/*
 * @frame: the one that was read last
 * @ring:  those from @next to @read, which were read ahead for the pace
 * @found: what reading ahead last returned
 */
struct frame_reader {
	struct read_frame frame;
	struct sample_cursor cursor;
	struct pacing pacing;
	struct hitch_finder hitches;
	struct read_frame ring[PACE_FRAMES + 1];
	uint64_t next, read;
	int found;
};

/* @source is the one that frame_source() gives. */
void frames_open(struct frame_reader *reader, struct capture *capture, size_t source);
/* Returns 1, or 0 at the end, or -1. It also gives the gaps between frames, which are unknown. */
int frames_next(struct frame_reader *reader);
void frames_close(struct frame_reader *reader);

#endif
