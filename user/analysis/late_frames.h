/* SPDX-License-Identifier: GPL-2.0 */
/* Applies the rules to the time of each late frame alone, and makes findings of what they say. */
#ifndef ANALYSIS_LATE_FRAMES_H
#define ANALYSIS_LATE_FRAMES_H

#include "analysis/rules.h"
#include "metrics/summary.h"

#define MAX_FRAME_RULES 12

/*
 * @frame_ns:  its whole length, which may begin before the span
 * @late_ns:   for a hitch, by how much that exceeds the app's pace
 * @big:       it is a big jank
 * @gpu_util:  NaN if not known
 * @rules:     those that held in its time
 * @cause:     "gpu-idle", the id of the costliest symptom among the rules, or such as "unexplained"
 * @cpu_cause: what the CPUs did while the GPU was idle, as in "cpu-saturated"; or NULL
 */
struct late_frame {
	uint64_t start_ns;
	uint64_t end_ns;
	uint64_t frame_ns;
	uint64_t late_ns;
	bool big;
	bool gpu_idle;
	double gpu_util;
	size_t nr_rules;
	const struct rule *rules[MAX_FRAME_RULES];
	const char *cause;
	const char *cpu_cause;
};

/* @rules are made for the findings of frames that a symptom made late, and own their code and id. */
struct late_frames {
	size_t count;
	struct late_frame *list;
	size_t nr_rules;
	struct rule *rules;
};

struct diagnosis;

/* Adds the late frames of @summary's span, and their findings. Call it before diagnosis_finish(). */
int late_frames_diagnose(struct diagnosis *diagnosis, const struct summary *summary);
void late_frames_free(struct late_frames *frames);

#endif
