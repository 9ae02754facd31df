/* SPDX-License-Identifier: GPL-2.0 */
/* A set-associative cache that evicts the line least recently used. */
#ifndef SIM_TIMING_CACHE_H
#define SIM_TIMING_CACHE_H

#include "base/macros.h"

#define CACHE_WAYS 8

struct line {
	double ready; /* when its last fill arrives */
	double clock;
	uint32_t used, epoch;
	uint8_t valid, dirty; /* by sector */
};

struct cache {
	uint64_t *tags;
	struct line *lines;
	uint32_t sets, uses;
	double clock; /* lines brought in, with those that the traces left out */
};

/*
 * The traces leave out most of a long loop. Within one window the cache ages by
 * what it sees; from one window to another, also by the lines that were left out.
 */
struct window {
	uint32_t epoch;
	double factor;
};

struct cache cache_new(uint64_t lines);
/* The line for @tag, which is not 0. One that was absent has no valid sectors. */
struct line *cache_use(struct cache *cache, uint64_t tag, struct window window);

#endif
