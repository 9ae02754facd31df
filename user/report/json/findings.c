// SPDX-License-Identifier: GPL-2.0
#include "base/units.h"
#include "report/findings.h"

static json_t *check_to_json(const struct comparison *comparison)
{
	const struct check *check = comparison->check;

	return json_pack("{s:s, s:s, s:f, s:s, s:s, s:f, s:s?}", "id", check->id, "metric",
			 check->metric, "value", comparison->value, "unit", check_unit(check),
			 "relation", comparison_relation(comparison), "threshold",
			 comparison->limit, "origin", comparison->origin);
}

static json_t *finding_to_json(const struct finding *finding, uint64_t span_ns)
{
	json_t *checks = json_array(), *when = json_array(), *advice = json_array();
	const struct rule *rule = finding->rule, *parent = rule_symptom(rule);
	char evidence[EVIDENCE_TEXT_SIZE];

	evidence_text(evidence, finding);
	for (size_t i = 0; i < finding->evidence.count; i++)
		json_array_append_new(checks, check_to_json(&finding->evidence.comparisons[i]));
	for (size_t i = 0; i < finding->nr_stretches; i++)
		json_array_append_new(when,
				      json_pack("{s:f, s:f}", "start_s",
						seconds(finding->stretches[i].start_ns), "end_s",
						seconds(finding->stretches[i].end_ns)));
	for (size_t i = 0; rule->advice[i]; i++)
		json_array_append_new(advice, json_string(rule->advice[i]));

	return json_pack("{s:s, s:s, s:s?, s:s, s:s, s:o, s:b, s:f, s:f, s:I, s:o, s:f, s:o}", "id",
			 rule->id, "rule", rule->code, "parent", parent ? parent->id : NULL,
			 "title", rule->title, "evidence", evidence, "checks", checks, "confirmed",
			 !finding->evidence.unconfirmed, "held_s", seconds(finding->held_ns),
			 "held_pct", 100 * seconds(finding->held_ns) / seconds(span_ns),
			 "occurrences", (json_int_t)finding->occurrences, "when", when, "cost_s",
			 finding->cost_s, "advice", advice);
}

json_t *findings_to_json(const struct diagnosis *diagnosis, uint64_t span_ns)
{
	json_t *findings = json_array();

	for (size_t i = 0; i < diagnosis->nr_findings; i++)
		json_array_append_new(findings, finding_to_json(&diagnosis->findings[i], span_ns));
	return findings;
}

json_t *frame_rules_to_json(const struct late_frame *frame)
{
	json_t *rules = json_array();

	for (size_t i = 0; i < frame->nr_rules; i++)
		json_array_append_new(rules, json_string(frame->rules[i]->id));
	return rules;
}

json_t *late_frame_to_json(const struct late_frame *frame)
{
	return json_pack("{s:f, s:o?, s:b, s:s?, s:s?, s:o?, s:b, s:o}", "frame_time_ms",
			 (double)frame->frame_ns / NS_PER_MS, "late_ms",
			 frame->late_ns ? json_real((double)frame->late_ns / NS_PER_MS) : NULL,
			 "big", frame->big, "cause", frame->cause, "cpu_cause", frame->cpu_cause,
			 "gpu_util", isnan(frame->gpu_util) ? NULL : json_real(frame->gpu_util),
			 "gpu_idle", frame->gpu_idle, "rules", frame_rules_to_json(frame));
}

json_t *unjudged_to_json(const struct diagnosis *diagnosis)
{
	json_t *list = json_array();

	for (size_t i = 0; i < diagnosis->nr_unjudged; i++) {
		const struct unjudged *unjudged = &diagnosis->unjudged[i];

		json_array_append_new(list,
				      json_pack("{s:s, s:s, s:s}", "id", unjudged->rule->id, "rule",
						unjudged->rule->code, "why", unjudged->why));
	}
	return list;
}
