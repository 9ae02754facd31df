/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Compares the metrics of two sets of runs, says which changes exceed their noise, and gives a
 * verdict. A run is one capture, and the two sets are the sides A and B.
 */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "analysis/budget.h"
#include "analysis/directions.h"
#include "analysis/late_chance.h"
#include "analysis/noise.h"
#include "analysis/run_time.h"
#include "analysis/side_findings.h"

#define RUN_LABEL_SIZE 4
#define VERDICT_REASON_SIZE 512

enum {
	SIDE_A,
	SIDE_B,
	SIDES
};

enum diff_verdict {
	VERDICT_UNKNOWN,
	VERDICT_SAME,
	VERDICT_BETTER,
	VERDICT_WORSE,
	VERDICT_MIXED,
};

/*
 * What is kept of a run once it has been read.
 *
 * @name:     of its file
 * @label:    such as "B2", or "B" if it is the only run of its side
 * @values:   one for each figure, the hidden ones too, and then one for each term of the budgets.
 *            A region's totals are for one occurrence.
 * @evidence, @pairings: one for each figure
 */
struct run {
	const char *name;
	char label[RUN_LABEL_SIZE];
	const struct capture *capture;
	uint64_t span_ns;
	uint64_t samples;
	uint64_t lost;
	uint32_t beat_bytes;
	uint64_t checksum;
	struct run_time time;
	struct value *values;
	struct evidence *evidence;
	struct run_pairing *pairings;
};

/* @summary is that of the first run. @means are over the runs, in the order of their values. */
struct side {
	struct summary summary;
	size_t nr_runs;
	struct run runs[MAX_RUNS];
	struct value *means;
	struct side_findings findings;
	struct late_counts late;
};

/*
 * @is_time:  it is no metric, but the time of a launch or of a region's occurrence
 * @is_total: it grows with the length of a run
 * @change, @noise: in percent of A
 * @exceeds:  1, 0 or null
 * @evidence: the weakest run's
 * @effect:   1 if the change counts as better, -1 if as worse, and else 0
 */
struct diff_row {
	const char *name;
	const char *unit;
	bool is_time, is_total;
	struct value values[SIDES];
	struct value change;
	struct value noise;
	struct value exceeds;
	struct evidence evidence;
	struct direction direction;
	int effect;
};

/*
 * It starts zeroed, but for the first three fields.
 *
 * @reference: the series of A's first run, with which every other run is lined up
 * @terms:     those of all the budgets
 * @reasons:   copies of the texts that null values point to
 * @cautions:  the ways in which the runs may not be comparable
 * @rows:      one for each figure that is shown, and then one for the time if every run has one
 */
struct diff {
	const struct selection *selection;
	const struct summary_request *request;
	struct budgets *budgets;
	struct side sides[SIDES];
	size_t nr_figures;
	struct level_series *reference;
	size_t nr_terms;
	const struct term **terms;
	size_t nr_reasons;
	char **reasons;
	size_t nr_cautions;
	char **cautions;
	size_t nr_rows;
	struct diff_row *rows;
	enum diff_verdict verdict;
	char reason[VERDICT_REASON_SIZE];
};

/* Reads a run; A's come first. @name and @capture must outlive the diff. */
int diff_add_run(struct diff *diff, int side, const char *name, struct capture *capture);
/* Finds the rows, the cautions and the verdict, and judges the budgets, once each side has its runs. */
void diff_finish(struct diff *diff);
/* The mean length of its runs. */
double side_length_ns(const struct side *side);
/* Whether totals cannot be compared, because the runs of one side are longer. */
bool diff_lengths_differ(const struct diff *diff);
/* The description of a run that is emulated, or NULL if none is. */
const struct description *diff_find_emulated(const struct diff *diff);
void diff_free(struct diff *diff);

#endif
