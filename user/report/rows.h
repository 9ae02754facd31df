/* SPDX-License-Identifier: GPL-2.0 */
/* A report's series has a row for each window, each frame, or each occurrence of a region. */
#ifndef REPORT_ROWS_H
#define REPORT_ROWS_H

#include "analysis/frame_cause.h"
#include "metrics/summary.h"

#define SHARED_NOTICE "some rows are shorter than the samples, and got their share of them by time"

enum row_kind {
	ROWS_OF_WINDOWS,
	ROWS_OF_FRAMES,
	ROWS_OF_REGIONS,
};

/*
 * While a row is given, the summary's figures hold its values. Times are from the capture's start.
 *
 * @region: its text, in a row of a region
 * @frame:  in a row of a frame, what the rules said of it
 * @late:   "hitch", "pause", "jank" if that frame is neither, or else NULL
 */
struct row {
	uint64_t start_ns;
	uint64_t end_ns;
	const char *region;
	const struct late_frame *frame;
	const char *late;
};

/* Returns 0, or fails and so ends the rows. */
typedef int row_taker(void *context, const struct row *row);

/* Takes the argument of --by. */
int parse_row_kind(const char *text, enum row_kind *kind);

/* The rows cover the span, so the first and the last may be parts of frames, and others gaps. */
int rows_of_frames(struct summary *summary, struct judge *judge, row_taker *take, void *context);
int rows_of_regions(struct summary *summary, row_taker *take, void *context);

#endif
