/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps a list of stretches of time within a bound, by joining neighbours. */
#ifndef ANALYSIS_STRETCHES_H
#define ANALYSIS_STRETCHES_H

#include <stddef.h>
#include <stdint.h>

/* That is over an hour of something that happens twice a second. */
#define MAX_STRETCHES 10000

struct stretch {
	uint64_t start_ns;
	uint64_t end_ns;
};

/*
 * Adds @next, which comes after all others, to a list that began as NULL, and returns the list. If
 * it is full, the stretches with the shortest pauses between them are first joined. So it always
 * covers all that was added, from the first start to the last end.
 */
struct stretch *stretches_append(struct stretch *list, size_t *count, struct stretch next);

#endif
