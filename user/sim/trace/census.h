/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Estimates how much of each buffer and image a whole launch reads and writes. A sweep tells by this
 * whether a variant does the original's work. It has no part in the predicted time.
 */
#ifndef SIM_TRACE_CENSUS_H
#define SIM_TRACE_CENSUS_H

#include "sim/trace/trace.h"

/* The true number of bytes that are stored is probably within @stored_error of @use's. */
struct argument_census {
	char name[64];
	struct region_use use;
	bool is_skipped; /* some traced group did not read it */
	double stored_error;
};

/* It has no pointers, so that one process can fill it in for another. */
struct census {
	bool is_taken;
	/* Data or a loop's lost state decided paths, so groups that were not traced may differ. */
	bool is_rough;
	size_t argument_count;
	struct argument_census arguments[MAX_ARGUMENTS];
};

/* @census must be zeroed. Fails as sample_groups() does. */
int take_census(struct census *census, const struct machine *machine, const struct grid *grid,
		bool ignore_bounds);

#endif
