/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How metrics differ between the runs that soctap stat has marked, and from its idle baseline. That
 * is given for the whole run, and for each phase: the regions of one text that its command marks.
 */
#ifndef ANALYSIS_RUNS_H
#define ANALYSIS_RUNS_H

#include "metrics/regions.h"
#include "metrics/summary.h"

#define WHY_SIZE 96

/*
 * One metric over the @count runs in which it had a value. What is not known is NaN.
 *
 * @values: one for each run
 * @why:    if not empty, some run was too short for its samples or readings. The mean is then that
 *          of all runs as one region, if that has one. @count is 0, and no run has a value.
 * @is_shown, @is_of_whole_run: the report sets these. The second is true of a total or a maximum.
 */
struct run_figure {
	const char *name, *unit;
	size_t count;
	double mean, deviation, least, most;
	double baseline, net;
	double *values;
	char why[WHY_SIZE];
	bool is_shown, is_of_whole_run;
};

/* A phase's @count regions in one run, from the first one's start to the last one's end. */
struct run_extent {
	uint64_t start_ns, end_ns;
	uint64_t count;
};

/* How text shows a phase. The report chooses it. */
enum phase_form {
	PHASE_HIDDEN,
	PHASE_AS_COLUMN,
	PHASE_AS_TABLE,
};

/*
 * @extents: one for each run, with times from the capture's start
 * @figures: those of all its regions in a run together. The first is their time.
 */
struct run_phase {
	struct mark_text name;
	struct run_extent *extents;
	struct run_figure *figures;
	enum phase_form form;
};

/*
 * @start_ns, @end_ns: span the runs, from the capture's start
 * @nr_figures: how many each phase has
 * @phases:     the first is the whole run, and the others are in the order in which they began
 */
struct runs {
	size_t count;
	uint64_t start_ns, end_ns, baseline_ns;
	bool baseline_was_busy;
	size_t nr_figures, nr_phases;
	struct run_phase *phases;
};

/* With a @region, that is the only phase beside the run. The caller frees @runs, even after a failure. */
int runs_measure(struct runs *runs, struct capture *capture, const struct selection *selection,
		 const char *region);
void runs_free(struct runs *runs);

#endif
