/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A diagnosis applies the rules to each window of a capture, in fixed memory. The windows in a row
 * in which a rule holds make a stretch, and all stretches of a rule make one finding. The findings
 * are ranked by their cost.
 */
#ifndef ANALYSIS_DIAGNOSIS_H
#define ANALYSIS_DIAGNOSIS_H

#include "analysis/judge.h"
#include "analysis/late_frames.h"
#include "metrics/walk.h"

#define MAX_STRETCHES 16
#define MAX_EVIDENCE 8
#define NOTE_SIZE 320

struct stretch {
	uint64_t start_ns;
	uint64_t end_ns;
};

/* The comparisons that made a rule hold. It is @unconfirmed if it assumes a check with no value. */
struct rule_evidence {
	bool unconfirmed;
	size_t count;
	struct comparison comparisons[MAX_EVIDENCE];
};

/*
 * @stretches: the longest of the @occurrences, in order of time
 * @cost_s:    seconds of the GPU's capacity at stake; it only ranks findings
 * @evidence:  over all the time that the rule held, or if that cancels out, where it first did
 * @note:      evidence that is no comparison, or empty
 */
struct finding {
	const struct rule *rule;
	uint64_t held_ns;
	uint64_t occurrences;
	size_t nr_stretches;
	struct stretch stretches[MAX_STRETCHES];
	double cost_s;
	struct rule_evidence evidence;
	char note[NOTE_SIZE];
	size_t order;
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
	struct rule_state *states;

	size_t nr_findings;
	struct finding *findings;
	size_t nr_unjudged;
	struct unjudged *unjudged;
	struct late_frames janks, hitches, pauses;
};

/* The caller frees @diagnosis even after a failure. */
int diagnosis_init(struct diagnosis *diagnosis, const struct description *description,
		   const struct settings *settings, const struct thresholds *thresholds);
/*
 * Makes the sink through which a walk over a span of @span_ns feeds the diagnosis. It also sets
 * @diagnosis->lasting_ns, the shortest stretch that counts for a rule that must last.
 */
struct window_sink diagnosis_sink(struct diagnosis *diagnosis, uint64_t span_ns);
/* Call it once, after the last window. */
void diagnosis_finish(struct diagnosis *diagnosis);
void diagnosis_free(struct diagnosis *diagnosis);

/* late_frames.c makes its findings with these. The evidence is of the window that was judged last. */
void finding_add_stretch(struct finding *finding, struct stretch stretch);
struct rule_evidence rule_evidence_of(const struct judge *judge, const struct rule *rule);
void diagnosis_add_finding(struct diagnosis *diagnosis, const struct finding *finding);

#endif
