/* SPDX-License-Identifier: GPL-2.0 */
/* The diagnosis, for people and for programs. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include <jansson.h>
#include <stdio.h>

#include "analysis/diagnosis.h"

#define EVIDENCE_TEXT_SIZE 1024

/* All of a finding's evidence as one sentence, with the origin of each limit. */
void evidence_text(char text[EVIDENCE_TEXT_SIZE], const struct finding *finding);

/* @span_ns is the length of what was diagnosed. */
void print_diagnosis(FILE *out, const struct diagnosis *diagnosis, uint64_t span_ns);
/* Gives the first few findings a few lines each, and the others one. */
void print_diagnosis_briefly(FILE *out, const struct diagnosis *diagnosis, uint64_t span_ns);
json_t *findings_to_json(const struct diagnosis *diagnosis, uint64_t span_ns);
/* Leaves out the frame's start and end, which each format writes in its own way. */
json_t *late_frame_to_json(const struct late_frame *frame);
json_t *frame_rules_to_json(const struct late_frame *frame);
json_t *unjudged_to_json(const struct diagnosis *diagnosis);

/* soctap list uses these too. @origin is that of a limit: "Arm", "soctap" or "user". */
const char *origin_phrase(const char *origin);
void print_advice(FILE *out, int indent, const struct rule *rule);

#endif
