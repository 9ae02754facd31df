// SPDX-License-Identifier: GPL-2.0
/* The diagnosis as the data of a page: findings, late frames, and the rules that those name. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/units.h"
#include "metrics/gpu.h"
#include "report/findings.h"
#include "report/html/data.h"
#include "report/html/pack.h"

/* Of each kind. */
#define MAX_LATE_FRAMES 2000U

static json_t *page_findings_to_json(const struct diagnosis *diagnosis, uint64_t span_ns)
{
	json_t *findings = findings_to_json(diagnosis, span_ns);

	for (size_t i = 0; i < diagnosis->nr_findings; i++)
		json_object_set_new(json_array_get(findings, i), "when",
				    pack_stretches(diagnosis->findings[i].stretches,
						   diagnosis->findings[i].nr_stretches));
	return findings;
}

static int longer_first(const void *left, const void *right)
{
	const struct late_frame *a = left, *b = right;

	if (a->frame_ns != b->frame_ns)
		return a->frame_ns > b->frame_ns ? -1 : 1;
	return (a->end_ns > b->end_ns) - (a->end_ns < b->end_ns);
}

static json_t *late_frames_to_json(const struct late_frames *frames)
{
	const size_t count = MIN(frames->count, MAX_LATE_FRAMES);
	struct late_frame *sorted = xcalloc(frames->count, sizeof(*sorted));
	json_t *list = json_array();

	for (size_t i = 0; i < frames->count; i++)
		sorted[i] = frames->list[i];
	qsort(sorted, frames->count, sizeof(*sorted), longer_first);
	for (size_t i = 0; i < count; i++) {
		json_t *frame = late_frame_to_json(&sorted[i]);

		json_object_update_new(frame, json_pack("{s:f, s:f}", "start_s",
							seconds(sorted[i].start_ns), "end_s",
							seconds(sorted[i].end_ns)));
		json_array_append_new(list, frame);
	}
	free(sorted);
	return json_pack("{s:o, s:I}", "list", list, "left_out",
			 (json_int_t)(frames->count - count));
}

static json_t *rules_to_json(void)
{
	const struct rule_book *book = rule_book();
	json_t *rules = json_object();

	for (const struct rule *rule = book->rules; rule < book->rules + book->nr_rules; rule++) {
		json_t *advice = json_array();

		for (size_t i = 0; rule->advice[i]; i++)
			json_array_append_new(advice, json_string(rule->advice[i]));
		json_object_set_new(
			rules, rule->id,
			json_pack("{s:s, s:o}", "title",
				  rule->title ?: "A branch of the diagnosis, with rules under it.",
				  "advice", advice));
	}
	return rules;
}

static void explain_evidence(json_t *glossary, const struct diagnosis *diagnosis)
{
	const char *set = gpu_set(diagnosis->description->gpu.id);

	for (size_t i = 0; i < diagnosis->nr_findings; i++) {
		const struct finding *finding = &diagnosis->findings[i];
		char evidence[EVIDENCE_TEXT_SIZE];

		evidence_text(evidence, finding);
		glossary_add_words(glossary, set, evidence);
		for (size_t j = 0; finding->rule->advice[j]; j++)
			glossary_add_words(glossary, set, finding->rule->advice[j]);
	}
}

void add_diagnosis_data(json_t *data, const struct diagnosis *diagnosis,
			const struct summary *summary)
{
	/* Frames are always judged for hitches and janks, which @nr_judged leaves out. */
	const bool any_judged = diagnosis->nr_judged || frame_source(diagnosis->description) >= 0;

	json_object_set_new(data, "findings",
			    page_findings_to_json(diagnosis, summary_span_ns(summary)));
	json_object_set_new(data, "not_judged", unjudged_to_json(diagnosis));
	json_object_set_new(data, "any_judged", json_boolean(any_judged));
	json_object_set_new(data, "rules", rules_to_json());
	json_object_set_new(data, "janks", late_frames_to_json(&diagnosis->janks));
	json_object_set_new(data, "hitches", late_frames_to_json(&diagnosis->hitches));
	json_object_set_new(data, "pauses", late_frames_to_json(&diagnosis->pauses));
	explain_evidence(json_object_get(data, "glossary"), diagnosis);
}
