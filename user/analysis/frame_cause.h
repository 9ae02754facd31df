/* SPDX-License-Identifier: GPL-2.0 */
/* Applies the rules to the time of one frame alone. */
#ifndef ANALYSIS_FRAME_CAUSE_H
#define ANALYSIS_FRAME_CAUSE_H

#include "analysis/judge.h"
#include "metrics/frame_reader.h"

#define MAX_FRAME_RULES 12
#define HITCH_RULE "H"
#define JANK_RULE "J"
#define PAUSE_RULE "P"

/*
 * @frame_ns:  its whole length, which may begin before the span
 * @late_ns:   for a hitch, by how much that exceeds the app's pace
 * @big:       it is a big jank
 * @is_still:  the screen may well have had nothing to show
 * @gpu_util:  NaN if not known
 * @rules:     those that held in its time
 * @cause:     the name of @cause_rule, which explains it, such as "gpu-idle"; NULL for a pause
 * @cpu_cause: what the CPUs did while the GPU was idle, as in "cpu-saturated"; or NULL
 */
struct late_frame {
	uint64_t start_ns;
	uint64_t end_ns;
	uint64_t frame_ns;
	uint64_t late_ns;
	bool big;
	bool is_pause, is_still;
	bool gpu_idle;
	double gpu_util;
	size_t nr_rules;
	const struct rule *rules[MAX_FRAME_RULES];
	const char *cause;
	const char *cpu_cause;
	const struct rule *cause_rule, *cpu_rule;
};

/* The frame that @read is, as far as it lies after @from_ns. It has no cause yet. */
struct late_frame late_frame_of(const struct read_frame *read, const struct capture *capture,
				uint64_t from_ns);
/*
 * Judges the @window of @frame, and notes the rules that held. If @root, the rule of hitches or of
 * janks, is not NULL, it also gives the frame its causes.
 */
void late_frame_explain(struct late_frame *frame, struct judge *judge, const struct window *window,
			const struct rule *root);
/* Among its rules, that under @parent, or with NULL the symptom, with the most at stake; or NULL. */
const struct rule *frame_costliest_rule(const struct late_frame *frame, const struct judge *judge,
					const struct rule *parent);

#endif
