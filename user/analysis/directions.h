/* SPDX-License-Identifier: GPL-2.0 */
/* Which way each metric is better. tables/directions.tsv explains the fields. */
#ifndef ANALYSIS_DIRECTIONS_H
#define ANALYSIS_DIRECTIONS_H

#include <stdbool.h>
#include <stddef.h>

enum rank {
	RANK_OUTCOME,
	RANK_COST,
	RANK_DETAIL,
	RANK_NONE,
};

/* @sign is 1 if higher is better, -1 if lower is, or 0. @order is its place in the table, from 1. */
struct direction {
	const char *metric;
	int sign;
	enum rank rank;
	bool sets_pace, follows_pace;
	size_t order;
};

/* A metric that the table lacks has RANK_NONE, and comes after the others. */
struct direction direction_of(const char *metric);
/* The whole table. The last has no metric. */
const struct direction *directions(void);

#endif
