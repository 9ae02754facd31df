/* SPDX-License-Identifier: GPL-2.0 */
/* A prediction beside a measurement, and what their differences suggest. */
#ifndef ANALYSIS_COMPARE_COMPARISON_H
#define ANALYSIS_COMPARE_COMPARISON_H

#include <jansson.h>

#include "analysis/compare/measurement.h"
#include "metrics/selection.h"
#include "workload/profile.h"

#define MAX_ROWS 40
#define CAUSE_ADVICE 2
#define RUN_ADVICE "soctap run MANIFEST -o FILE gives the rest"

/* These two rows come first, and the counters' rows follow. */
enum {
	TIME_ROW,
	CYCLES_ROW,
};

struct row {
	const char *name, *label, *unit;
	double predicted;
	struct value measured;
};

/* What a difference suggests. */
struct cause {
	const char *id, *title;
	const char *advice[CAUSE_ADVICE];
};

/* @stake is about how many cycles it could explain; it only ranks them. */
struct suggestion {
	const struct cause *cause;
	char evidence[512];
	double stake;
};

/*
 * @gpu is as it was simulated, and @usual_mhz the clock that it had before. A program's launch may
 * have no @prediction, and then no @gpu either.
 */
struct side_by_side {
	const struct measurement *measurement;
	const struct profile *gpu;
	bool has_local; /* in the manifest */
	double usual_mhz;
	json_t *prediction;
	size_t nr_rows;
	struct row rows[MAX_ROWS];
	size_t nr_suggestions;
	struct suggestion *suggestions;
};

/* Adds what a recording needs for every row to have a value. */
void comparison_select_metrics(struct selection *selection);

/*
 * Both need the members up to @prediction. The suggestions come likeliest first. With no prediction
 * there are rows for what was measured, and no suggestions.
 */
void make_rows(struct side_by_side *sides);
void make_suggestions(struct side_by_side *sides);

/* Whether not even the GPU's active cycles were counted for the launch. */
bool lacks_counts(const struct side_by_side *sides);
/* Whether it is a program's launch on a Mali that lacks counts, which RUN_ADVICE would give. */
bool needs_own_run(const struct side_by_side *sides);
/* What people read for the row @name. */
const char *row_label(const char *name);
/* The error of the prediction, in percent of the measurement. */
struct value row_error_pct(const struct row *row);

#endif
