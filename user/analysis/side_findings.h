/* SPDX-License-Identifier: GPL-2.0 */
/* The findings of a set of runs, and which of them another set is known not to have. */
#ifndef ANALYSIS_SIDE_FINDINGS_H
#define ANALYSIS_SIDE_FINDINGS_H

#include "analysis/diagnosis.h"

/*
 * @parent:   the id of its symptom, or NULL
 * @rule:     its rule in the rule book; NULL if it was made for the cause of late frames
 * @held_pct: the share of the time for which it held, summed over the @nr_runs runs that have it
 */
struct side_finding {
	char *id;
	char *parent;
	const char *title;
	const struct rule *rule;
	size_t nr_runs;
	double held_pct;
};

/*
 * It starts zeroed. The findings are in the order of their cost in the first run that has them.
 *
 * @is_blind: for each rule of the rule book, whether some run could not tell if it held
 */
struct side_findings {
	size_t nr_runs;
	size_t count;
	struct side_finding *list;
	bool *is_blind;
	bool lacks_frames, lacks_gpu;
};

/* Adds a run, given its finished diagnosis of a span of @span_ns. */
void side_findings_add(struct side_findings *side, const struct diagnosis *diagnosis,
		       uint64_t span_ns);
/*
 * Whether most of @side's runs have its @finding, while each of @other's shows that it has not. A
 * finding has not gone just because its counters were not recorded.
 */
bool finding_is_only_in(const struct side_finding *finding, const struct side_findings *side,
			const struct side_findings *other);
/* Gives the finding with @id, or NULL. */
struct side_finding *side_findings_find(const struct side_findings *side, const char *id);
void side_findings_free(struct side_findings *side);

#endif
