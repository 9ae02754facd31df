/* SPDX-License-Identifier: GPL-2.0 */
/* A region is the time from a MARK_BEGIN to the next MARK_END that has the same text. */
#ifndef METRICS_REGIONS_H
#define METRICS_REGIONS_H

#include "metrics/window.h"

/* The times are those of the capture's records, and are not counted from its start. */
struct region {
	uint64_t start_ns;
	uint64_t end_ns;
};

struct mark_text {
	char text[MARK_SIZE];
};

/* A text with # for each count. So "token 1" and "token 2" are both of the phase "token #". */
struct mark_text region_phase(const char *text);
/* Whether @name is that text, where each # in it may stand for any number. */
bool region_has_name(const char *text, const char *name);

/*
 * Reads in order the regions that have @name.
 *
 * @unended, @broken: how many were left out so far, as they never end or span lost marks
 */
struct region_cursor {
	struct region region;
	struct chunk_cursor chunks;
	const char *name;
	bool is_own;
	size_t unended, broken;
};

void regions_open(struct region_cursor *cursor, const struct capture *capture, const char *name);
/* Returns 1, or 0 at the end, or -1. */
int regions_next(struct region_cursor *cursor);
/* Warns of those that were left out. */
void regions_warn(const struct region_cursor *cursor);
void regions_close(struct region_cursor *cursor);

/* Which samples a region has. Short work may lie anywhere in its sample, so none is split. */
enum region_edges {
	/* It has all samples that it touches, and they must cover it. */
	EDGES_OUTSIDE,
	/* It has the same samples, but they need not cover it, as sources do not begin together. */
	EDGES_AS_RECORDED,
	/* It has only the samples that lie wholly inside it. */
	EDGES_INSIDE,
};

/* The regions are in order of time. */
struct regions {
	enum region_edges edges;
	size_t count;
	struct region *list;
};

/* Lists what a cursor reads, and gives its warnings. The caller frees the list even after a failure. */
int regions_find(struct regions *regions, const struct capture *capture, const char *text);
/*
 * Lists the first few texts of the user's regions in @names, in quotes, and puts the very first in
 * @first. Returns how many it listed.
 */
int regions_name(const struct capture *capture, char *names, size_t size, char first[MARK_SIZE]);

/*
 * Adds the regions' samples of @source to @sum, once each. A region with uncounted time is left
 * out, and *@counted is set to the number of regions that were added.
 */
int regions_tally(const struct regions *regions, struct capture *capture, size_t source,
		  struct window *sum, size_t *counted);

#endif
