/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A span is the time that is reported on: all of a capture, or what --from, --to and --region choose.
 * It is one stretch of time, or else has a stretch for each occurrence of its region.
 */
#ifndef METRICS_SPAN_H
#define METRICS_SPAN_H

#include "metrics/regions.h"

/* Times are from the capture's start. @region is NULL for all the time between them. */
struct span {
	uint64_t start_ns;
	uint64_t end_ns;
	const char *region;
};

/* The times are those of the stretch that was read last, which @follows if it is close to the one before. */
struct span_cursor {
	uint64_t start_ns;
	uint64_t end_ns;
	bool follows;
	uint64_t count;
	const struct capture *capture;
	struct span span;
	struct region_cursor regions;
};

void span_open(struct span_cursor *cursor, const struct capture *capture, const struct span *span);
/* Returns 1, or 0 at the end, or -1. */
int span_next(struct span_cursor *cursor);
void span_close(struct span_cursor *cursor);

/* Gives its length, and how many stretches it has. It fails if its region does not occur. */
int span_measure(const struct span *span, const struct capture *capture, uint64_t *length_ns,
		 uint64_t *count);

#endif
