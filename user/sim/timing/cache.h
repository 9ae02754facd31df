/* SPDX-License-Identifier: GPL-2.0 */
/* A set-associative cache that evicts the line least recently used. */
#ifndef SIM_TIMING_CACHE_H
#define SIM_TIMING_CACHE_H

#include "base/macros.h"

#define CACHE_WAYS 8

struct cache_line {
	double ready; /* the cycle at which its last fill arrives */
	/* The cache's clock, count of uses and window's epoch when the line was last used. */
	double clock;
	uint32_t used, epoch;
	/*
	 * For an L1 that writes through: when the last partial store reaches its end, and its words;
	 * the core's count of stores when the last request to the L2 began, and whose that was.
	 */
	double store_ends;
	uint32_t stored_at;
	uint16_t stored_words, stored_by;
	uint8_t valid, dirty; /* a bit for each sector */
};

struct cache {
	uint64_t *tags;
	struct cache_line *lines;
	uint32_t sets, uses;
	double clock; /* lines brought in so far, counting those that the traces left out */
};

/*
 * The traces keep only windows of a long loop, each of which stands for @factor times as much.
 * Within a window, a line is evicted only by the accesses that the cache sees. In another window,
 * which has another @epoch, it also counts as evicted if the lines that were left out would have
 * filled the cache.
 */
struct loop_window {
	uint32_t epoch;
	double factor;
};

/* Returns an empty cache of about @lines lines. It has at least one set, even if @lines is 0. */
struct cache cache_new(uint64_t lines);
/*
 * Returns the line for @tag, which must not be 0, and marks it as just used. A miss evicts another
 * line, and returns one with no valid sectors for the caller to fill.
 */
struct cache_line *cache_use(struct cache *cache, uint64_t tag, struct loop_window window);

#endif
