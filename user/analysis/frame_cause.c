// SPDX-License-Identifier: GPL-2.0
/*
 * Finds why one frame was late. The first rule under that of hitches or of janks says that the GPU
 * was not to blame, and those under it say what the CPUs did. If it does not hold, the cause is the
 * costliest symptom, or else the first of the other rules under the root that holds.
 */
#include <string.h>

#include "analysis/frame_cause.h"

struct late_frame late_frame_of(const struct read_frame *read, const struct capture *capture,
				uint64_t from_ns)
{
	const uint64_t end_ns = read->sample.end_ns - capture->start_ns;

	return (struct late_frame){
		.start_ns = end_ns - MIN(read->judged.length_ns, end_ns - from_ns),
		.end_ns = end_ns,
		.frame_ns = read->judged.length_ns,
		.late_ns = read->judged.late_ns,
		.big = read->judged.pace == PACE_BIG_JANK,
		.is_pause = read->judged.lateness == LATE_PAUSE,
		.is_still = read->judged.is_still,
	};
}

const struct rule *frame_costliest_rule(const struct late_frame *frame, const struct judge *judge,
					const struct rule *parent)
{
	const struct rule *best = NULL;

	for (size_t i = 0; i < frame->nr_rules; i++) {
		const struct rule *rule = frame->rules[i];

		if (rule_symptom(rule) == parent &&
		    (!best || judge_verdict(judge, rule)->cost > judge_verdict(judge, best)->cost))
			best = rule;
	}
	return best;
}

/* The first rule directly under @parent that holds, or NULL. */
static const struct rule *first_under(const struct judge *judge, const struct rule *parent)
{
	const struct rule_book *book = rule_book();

	for (const struct rule *rule = parent; rule < book->rules + book->nr_rules; rule++) {
		if (rule->parent == parent && judge_holds(judge, rule))
			return rule;
	}
	return NULL;
}

/* The id of a rule of frames begins with its root's, as in hitches-gpu-idle. */
static const char *cause_name(const struct rule *rule, const struct rule *root)
{
	return !rule ? NULL : rule->id + (rule->for_frames ? strlen(root->id) + 1 : 0);
}

/* One frame is too short for the rules that must last, and a rule with no title explains nothing. */
static void note_rules(struct late_frame *frame, const struct judge *judge)
{
	for (size_t i = 0; i < rule_book()->nr_rules && frame->nr_rules < MAX_FRAME_RULES; i++) {
		const struct rule *rule = &rule_book()->rules[i];

		if (rule->title && !rule->for_frames && !rule->must_last &&
		    judge_holds(judge, rule))
			frame->rules[frame->nr_rules++] = rule;
	}
}

/* A symptom such as high traffic may hold all the time. It delays a frame only by keeping the GPU busy. */
static bool can_symptom_explain(const struct judge *judge, const struct rule *root)
{
	return strcmp(root->code, HITCH_RULE) != 0 ||
	       judge_comparison(judge, check_by_id("gpu_busy"))->holds.number != 0;
}

void late_frame_explain(struct late_frame *frame, struct judge *judge, const struct window *window,
			const struct rule *root)
{
	const struct comparison *idle;
	const struct rule *own;

	judge_window(judge, window);
	idle = judge_comparison(judge, check_by_id("gpu_idle"));
	frame->gpu_util = idle->value;
	frame->gpu_idle = idle->holds.number == 1;
	note_rules(frame, judge);
	own = root ? first_under(judge, root) : NULL;
	if (!own)
		return;
	if (own != root + 1 && can_symptom_explain(judge, root))
		frame->cause_rule = frame_costliest_rule(frame, judge, NULL);
	frame->cause_rule = frame->cause_rule ?: own;
	frame->cpu_rule = frame->cause_rule == own ? first_under(judge, own) : NULL;
	frame->cause = cause_name(frame->cause_rule, root);
	frame->cpu_cause = cause_name(frame->cpu_rule, root);
}
