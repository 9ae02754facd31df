// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/side_findings.h"
#include "base/alloc.h"
#include "base/units.h"
#include "metrics/gpu.h"

struct side_finding *side_findings_find(const struct side_findings *side, const char *id)
{
	for (size_t i = 0; i < side->count; i++) {
		if (!strcmp(side->list[i].id, id))
			return &side->list[i];
	}
	return NULL;
}

static struct side_finding *add_new(struct side_findings *side, const struct rule *rule)
{
	const struct rule *symptom = rule_symptom(rule);

	side->list = array_grow(side->list, side->count, sizeof(*side->list));
	side->list[side->count] = (struct side_finding){
		.id = xstrdup(rule->id),
		.parent = symptom ? xstrdup(symptom->id) : NULL,
		.title = rule->title,
		.rule = rule_by_code(rule->code) == rule ? rule : NULL,
	};
	return &side->list[side->count++];
}

void side_findings_add(struct side_findings *side, const struct diagnosis *diagnosis,
		       uint64_t span_ns)
{
	const struct rule_book *book = rule_book();

	if (!side->nr_runs++)
		side->is_blind = xcalloc(book->nr_rules, sizeof(bool));
	side->lacks_frames |= frame_source(diagnosis->description) < 0;
	side->lacks_gpu |= gpu_counter_source(diagnosis->description) < 0;
	for (size_t i = 0; i < book->nr_rules; i++)
		side->is_blind[i] |= !diagnosis_has_settled(diagnosis, &book->rules[i]);
	for (size_t i = 0; i < diagnosis->nr_findings; i++) {
		const struct finding *found = &diagnosis->findings[i];
		struct side_finding *finding = side_findings_find(side, found->rule->id) ?:
						       add_new(side, found->rule);

		finding->nr_runs++;
		finding->held_pct += 100 * seconds(found->held_ns) / seconds(span_ns);
	}
}

/* If both sides have late frames, their causes can be compared only with the GPU's counters. */
static bool can_tell(const struct side_finding *finding, const struct side_findings *side,
		     const struct side_findings *other)
{
	if (finding->rule && !finding->rule->for_frames)
		return !other->is_blind[finding->rule - rule_book()->rules];
	if (other->lacks_frames)
		return false;
	return !finding->parent || !side_findings_find(other, finding->parent) ||
	       side->lacks_gpu == other->lacks_gpu;
}

bool finding_is_only_in(const struct side_finding *finding, const struct side_findings *side,
			const struct side_findings *other)
{
	return 2 * finding->nr_runs > side->nr_runs && !side_findings_find(other, finding->id) &&
	       can_tell(finding, side, other);
}

void side_findings_free(struct side_findings *side)
{
	for (size_t i = 0; i < side->count; i++) {
		free(side->list[i].id);
		free(side->list[i].parent);
	}
	free(side->list);
	free(side->is_blind);
}
