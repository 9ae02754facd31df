/* SPDX-License-Identifier: GPL-2.0 */
/* Follows the rules through a capture, in fixed memory, and ranks what they find. */
#ifndef ANALYSIS_DIAGNOSIS_H
#define ANALYSIS_DIAGNOSIS_H

#include "analysis/judge.h"

#define MAX_STRETCHES 16
#define MAX_EVIDENCE 8

struct stretch {
	uint64_t start_ns;
	uint64_t end_ns;
};

/* @unconfirmed: the finding rests on a check that has no value */
struct grounds {
	bool unconfirmed;
	size_t count;
	struct comparison comparisons[MAX_EVIDENCE];
};

/*
 * @stretches: the longest of the @occurrences, in order of time
 * @cost_s:    seconds of the GPU's capacity at stake; it only ranks findings
 * @evidence:  over all the time that the rule held, or if that cancels out, where it first did
 */
struct finding {
	const struct rule *rule;
	uint64_t held_ns;
	uint64_t occurrences;
	size_t nr_stretches;
	struct stretch stretches[MAX_STRETCHES];
	double cost_s;
	struct grounds evidence;
};

/* A rule that was needed, but had no value. The rules under it are not listed. */
struct unjudged {
	const struct rule *rule;
	const char *why;
};

/* diagnosis_finish() fills in the findings, the costliest first, and the unjudged. */
struct diagnosis {
	const struct description *description;
	struct judge *judge;
	uint64_t lasting_ns;
	struct track *tracks;

	size_t nr_findings;
	struct finding *findings;
	size_t nr_unjudged;
	struct unjudged *unjudged;
};

/* To be freed even after a failure. */
int diagnosis_init(struct diagnosis *diagnosis, const struct description *description,
		   const struct settings *settings, const struct thresholds *thresholds);
/* For a walk over a span of @span_ns. */
struct window_sink diagnosis_sink(struct diagnosis *diagnosis, uint64_t span_ns);
void diagnosis_finish(struct diagnosis *diagnosis);
void diagnosis_free(struct diagnosis *diagnosis);

#endif
