// SPDX-License-Identifier: GPL-2.0
#include "analysis/diff_verdict.h"
#include "base/text.h"
#include "base/units.h"
#include "metrics/gpu.h"
#include "report/json/budgets.h"
#include "report/json/value.h"
#include "view/diff/diff.h"

/* Describes @runs together. Lengths and counts are summed, and the names are the first run's. */
static json_t *runs_total_to_json(const struct run *runs, size_t count)
{
	const struct description *description = &runs->capture->description;
	const struct gpu_model *model = gpu_by_id(description->gpu.id);
	uint64_t span_ns = 0, samples = 0, lost = 0;
	bool emulated = false, whole = true;

	for (const struct run *run = runs; run < runs + count; run++) {
		span_ns += run->span_ns;
		samples += run->samples;
		lost += run->lost;
		emulated |= run->capture->description.emulated;
		whole &= run->capture->whole;
	}
	return json_pack("{s:o, s:f, s:o, s:o, s:b, s:b, s:o, s:s?}", "file",
			 text_to_json(runs->name), "duration_s", seconds(span_ns), "samples",
			 number_to_json((double)samples), "lost", number_to_json((double)lost),
			 "emulated", emulated, "whole", whole, "device",
			 text_to_json(description->device), "gpu", model ? model->name : NULL);
}

static json_t *side_to_json(const struct side *side)
{
	json_t *object = runs_total_to_json(side->runs, side->nr_runs), *runs = json_array();

	for (size_t i = 0; i < side->nr_runs; i++)
		json_array_append_new(runs, runs_total_to_json(&side->runs[i], 1));
	json_object_set_new(object, "runs", runs);
	return object;
}

static json_t *values_of_runs(const struct side *side, size_t figure)
{
	json_t *values = json_array();

	for (size_t i = 0; i < side->nr_runs; i++)
		json_array_append_new(values, number_to_json(side->runs[i].values[figure].number));
	return values;
}

static const char *why_null(const struct diff_row *row)
{
	if (is_null(row->exceeds))
		return row->exceeds.why;
	if (is_null(row->change))
		return row->change.why;
	return is_null(row->noise) ? row->noise.why : NULL;
}

static const char *effect_name(const struct diff_row *row)
{
	if (!row->effect)
		return NULL;
	return diff_verdict_name(row->effect > 0 ? VERDICT_BETTER : VERDICT_WORSE);
}

static json_t *row_to_json(const struct diff_row *row)
{
	return json_pack("{s:o, s:o, s:s, s:o, s:o, s:o, s:s?, s:o, s:s*}", "a",
			 number_to_json(row->values[SIDE_A].number), "b",
			 number_to_json(row->values[SIDE_B].number), "unit", row->unit,
			 "change_pct", number_to_json(row->change.number), "noise_pct",
			 number_to_json(row->noise.number), "exceeds_noise",
			 is_null(row->exceeds) ? json_null() :
						 json_boolean(row->exceeds.number != 0),
			 "effect", effect_name(row), "counted_pct",
			 number_to_json(evidence_counted_pct(&row->evidence)), "why",
			 why_null(row));
}

static json_t *times_of_runs(const struct side *side)
{
	json_t *times = json_array();

	for (size_t i = 0; i < side->nr_runs; i++)
		json_array_append_new(times, number_to_json(side->runs[i].time.ms));
	return times;
}

static json_t *counts_of_runs(const struct side *side)
{
	json_t *counts = json_array();

	for (size_t i = 0; i < side->nr_runs; i++)
		json_array_append_new(counts, number_to_json((double)side->runs[i].time.count));
	return counts;
}

static json_t *time_to_json(const struct diff *diff)
{
	const struct side *a = &diff->sides[SIDE_A], *b = &diff->sides[SIDE_B];
	json_t *time;

	if (diff->nr_rows == a->summary.nr_figures)
		return json_null();
	time = row_to_json(&diff->rows[diff->nr_rows - 1]);
	json_object_update_new(time,
			       json_pack("{s:s, s:o, s:o, s:o, s:o}", "of",
					 diff->request->region ? "region" : "launch", "a_runs",
					 times_of_runs(a), "b_runs", times_of_runs(b), "a_counts",
					 counts_of_runs(a), "b_counts", counts_of_runs(b)));
	return time;
}

static json_t *findings_only_in(const struct side_findings *side, const struct side_findings *other)
{
	json_t *list = json_array();

	for (size_t i = 0; i < side->count; i++) {
		const struct side_finding *finding = &side->list[i];

		if (finding_is_only_in(finding, side, other))
			json_array_append_new(list,
					      json_pack("{s:s, s:s?, s:s, s:o}", "id", finding->id,
							"parent", finding->parent, "title",
							finding->title, "held_pct",
							number_to_json(finding->held_pct /
								       (double)side->nr_runs)));
	}
	return list;
}

static json_t *verdict_to_json(const struct diff *diff)
{
	const struct side_findings *a = &diff->sides[SIDE_A].findings;
	const struct side_findings *b = &diff->sides[SIDE_B].findings;
	const char *region = diff->request->region;

	return json_pack("{s:s, s:o, s:{s:o, s:o}, s:o, s:o}", "verdict",
			 diff_verdict_name(diff->verdict), "reason", text_to_json(diff->reason),
			 "findings", "came", findings_only_in(b, a), "went", findings_only_in(a, b),
			 "region", region ? text_to_json(region) : json_null(), "time",
			 time_to_json(diff));
}

json_t *diff_to_json(const struct diff *diff)
{
	const struct side *a = &diff->sides[SIDE_A], *b = &diff->sides[SIDE_B];
	json_t *metrics = json_object(), *changed = json_array(), *cautions = json_array();
	json_t *report = verdict_to_json(diff);

	for (size_t i = 0; i < a->summary.nr_figures; i++) {
		const struct diff_row *row = &diff->rows[i];
		json_t *metric = row_to_json(row);

		json_object_set_new(metric, "a_runs", values_of_runs(a, i));
		json_object_set_new(metric, "b_runs", values_of_runs(b, i));
		json_object_set_new(metrics, row->name, metric);
		if (row->exceeds.number == 1)
			json_array_append_new(changed, json_string(row->name));
	}
	for (size_t i = 0; i < diff->nr_cautions; i++)
		json_array_append_new(cautions, text_to_json(diff->cautions[i]));
	json_object_update_new(report, json_pack("{s:o, s:o, s:b, s:o, s:o, s:o, s:o}", "a",
						 side_to_json(a), "b", side_to_json(b), "emulated",
						 diff_find_emulated(diff) != NULL, "cautions",
						 cautions, "metrics", metrics, "changed", changed,
						 "budgets", budgets_to_json(diff->budgets)));
	return report;
}

void print_diff_json(FILE *out, const struct diff *diff)
{
	print_json_document(out, diff_to_json(diff), JSON_INDENT(1) | JSON_REAL_PRECISION(15));
}
