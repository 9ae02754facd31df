/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A diagnosis applies the rules to each window of a capture, in bounded memory. The windows in a row
 * in which a rule holds make a stretch, and all stretches of a rule make one finding. The findings
 * are ranked by their cost.
 *
 * A window must be several frames long, and an event does not keep to its edges. So the diagnosis is
 * fed with short slices, and makes its windows from those. The windows decide whether there is a
 * stretch, and the slices where it starts and ends; see turns.h.
 */
#ifndef ANALYSIS_DIAGNOSIS_H
#define ANALYSIS_DIAGNOSIS_H

#include "analysis/judge.h"
#include "analysis/late_frames.h"
#include "analysis/sliced_window.h"
#include "analysis/stretches.h"
#include "metrics/walk.h"

#define MAX_EVIDENCE 8
#define NOTE_SIZE 320

/* The comparisons that made a rule hold. It is @unconfirmed if it assumes a check with no value. */
struct rule_evidence {
	bool unconfirmed;
	size_t count;
	struct comparison comparisons[MAX_EVIDENCE];
};

/*
 * @stretches: the @occurrences in order of time; past MAX_STRETCHES, the nearest are joined
 * @cost_s:    seconds of the GPU's capacity at stake; it only ranks findings
 * @evidence:  over all the time that the rule held, or if that cancels out, where it first did
 * @note:      evidence that is no comparison, or empty
 */
struct finding {
	const struct rule *rule;
	uint64_t held_ns;
	uint64_t occurrences;
	size_t nr_stretches;
	struct stretch *stretches;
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

/*
 * Three windows in a row are kept: the last that was @judged, one that is @waiting, and the @open
 * one, which is to end at about @due_ns. A window waits because a short rest after it joins it.
 *
 * diagnosis_finish() fills in the findings, the costliest first, and the unjudged. It adds to
 * @nr_judged the rules with a title that the capture could settle, so with none of those, having no
 * findings says nothing.
 */
struct diagnosis {
	const struct description *description;
	struct judge *judge;
	struct turns *turns;
	struct rule_state *states;
	uint64_t window_ns;
	uint64_t due_ns;
	struct sliced_window judged, waiting, open;

	size_t nr_judged;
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
 * Makes the sink through which a walk over a span of @span_ns feeds the diagnosis. The sink
 * takes slices of any length. Where one does not begin at the last one's end, all stretches end.
 */
struct window_sink diagnosis_sink(struct diagnosis *diagnosis, uint64_t span_ns);
/* Call it once, after the last window. */
void diagnosis_finish(struct diagnosis *diagnosis);
/* Runs @summary, and makes the whole diagnosis of its span, with the late frames. */
int diagnosis_run(struct diagnosis *diagnosis, struct summary *summary);
/*
 * Whether a finished diagnosis could tell if @rule held: it was judged on values of its own, or a
 * rule above it was, and never held. This is false for the rules of frames.
 */
bool diagnosis_has_settled(const struct diagnosis *diagnosis, const struct rule *rule);
void diagnosis_free(struct diagnosis *diagnosis);

/* late_frames.c makes its findings with these. The evidence is of the window that was judged last. */
void finding_add_stretch(struct finding *finding, struct stretch stretch);
struct rule_evidence rule_evidence_of(const struct judge *judge, const struct rule *rule);
/* The diagnosis takes over @finding->stretches. Free those of a finding that is never added. */
void diagnosis_add_finding(struct diagnosis *diagnosis, const struct finding *finding);

#endif
