/* SPDX-License-Identifier: GPL-2.0 */
/* Lists the hitches, pauses and janks of a span, and makes findings of their causes. */
#ifndef ANALYSIS_LATE_FRAMES_H
#define ANALYSIS_LATE_FRAMES_H

#include "analysis/frame_cause.h"
#include "metrics/summary.h"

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
