// SPDX-License-Identifier: GPL-2.0
/*
 * One pass over the frames lists the late ones. A walk then makes a window of each, and the rules
 * that hold in that window give its cause. Each kind has a finding for all its frames together, and
 * one for those of each cause. Where the GPU was idle, what the CPUs did is a cause under that one.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/diagnosis.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

#define MAX_LATE_FRAMES 100000

/* The frames of one cause. @symptom is a rule from the rule book; the evidence is from @longest. */
struct frame_group {
	const struct rule *symptom;
	struct finding finding;
	uint64_t big, pauses, late_ns;
	const struct late_frame *longest;
};

/* The frames of one kind, of which the walk has come to @next. @all has the root of their rules. */
struct frame_kind {
	const char *noun;
	struct late_frames *frames;
	struct judge *judge;
	size_t next;
	bool is_cut;
	size_t nr_groups;
	struct frame_group *groups;
	struct frame_group all;
};

enum {
	HITCHES,
	JANKS,
	PAUSES,
	KINDS
};

static void add_frame(struct frame_kind *kind, const struct late_frame *frame)
{
	struct late_frames *frames = kind->frames;

	if (frames->count < MAX_LATE_FRAMES) {
		frames->list = array_grow(frames->list, frames->count, sizeof(*frame));
		frames->list[frames->count++] = *frame;
	} else if (!kind->is_cut) {
		warning("only the first %d %s are diagnosed; give --from and --to", MAX_LATE_FRAMES,
			kind->all.finding.rule->id);
		kind->is_cut = true;
	}
}

static void sort_frame(struct frame_kind *kinds, const struct judged_frame *judged,
		       const struct late_frame *frame)
{
	if (judged->lateness != LATE_NOT)
		add_frame(&kinds[judged->lateness == LATE_HITCH ? HITCHES : PAUSES], frame);
	if (judged->length_ns && judged->pace != PACE_STEADY)
		add_frame(&kinds[JANKS], frame);
}

/* A frame belongs to the stretch of the span in which it ends. */
static int find_frames(struct frame_kind *kinds, const struct summary *summary, size_t source)
{
	struct capture *capture = summary->capture;
	const struct span span = summary_span(summary);
	struct frame_reader reader;
	struct span_cursor stretch;
	int found, in_span;

	frames_open(&reader, capture, source);
	span_open(&stretch, capture, &span);
	in_span = span_next(&stretch);
	while ((found = frames_next(&reader)) > 0 && in_span > 0) {
		const uint64_t end_ns = reader.frame.sample.end_ns;
		struct late_frame frame;

		while (in_span > 0 && end_ns > capture->start_ns + stretch.end_ns)
			in_span = span_next(&stretch);
		if (in_span <= 0 || end_ns <= capture->start_ns + stretch.start_ns)
			continue;
		frame = late_frame_of(&reader.frame, capture, stretch.start_ns);
		sort_frame(kinds, &reader.frame.judged, &frame);
	}
	span_close(&stretch);
	frames_close(&reader);
	return MIN(MIN(found, in_span), 0);
}

static struct frame_group *group_of(struct frame_kind *kind, const struct rule *symptom)
{
	const struct rule *root = kind->all.finding.rule;
	struct frame_group *group;
	struct rule *rule;

	for (size_t i = 0; i < kind->nr_groups; i++) {
		if (kind->groups[i].symptom == symptom)
			return &kind->groups[i];
	}
	group = &kind->groups[kind->nr_groups++];
	group->symptom = symptom;
	group->finding.rule = symptom;
	if (symptom->for_frames)
		return group;

	rule = &kind->frames->rules[kind->frames->nr_rules++];
	*rule = *symptom;
	rule->code = xasprintf("%s.%s", root->code, symptom->code);
	rule->id = xasprintf("%s-%s", root->id, symptom->id);
	rule->parent = root;
	rule->for_frames = true;
	group->finding.rule = rule;
	return group;
}

/* Returns whether it is the longest so far. A pause has no cause, and may have cost nothing. */
static bool add_to_group(struct frame_group *group, const struct late_frame *frame)
{
	finding_add_stretch(&group->finding, (struct stretch){ frame->start_ns, frame->end_ns });
	group->finding.cost_s = frame->cause ? seconds(group->finding.held_ns) : 0;
	group->big += frame->big;
	group->pauses += frame->is_pause && frame->cause && frame->gpu_idle;
	group->late_ns += frame->late_ns;
	if (group->longest && group->longest->frame_ns >= frame->frame_ns)
		return false;
	group->longest = frame;
	return true;
}

/* The symptom may have no finding of its own, so that of the frames takes the advice of its cause. */
static void take_evidence(struct frame_group *group, const struct judge *judge)
{
	const struct rule *cause = frame_costliest_rule(group->longest, judge, group->symptom);

	group->finding.evidence = rule_evidence_of(judge, group->symptom);
	if (!group->symptom->for_frames)
		memcpy(((struct rule *)group->finding.rule)->advice,
		       (cause ?: group->symptom)->advice, sizeof(group->symptom->advice));
}

static void blame(struct frame_kind *kind, const struct late_frame *frame, const struct rule *rule)
{
	struct frame_group *group = rule ? group_of(kind, rule) : NULL;

	if (group && add_to_group(group, frame))
		take_evidence(group, kind->judge);
}

static void judge_frame(struct frame_kind *kind, struct late_frame *frame,
			const struct window *window)
{
	late_frame_explain(frame, kind->judge, window, kind->all.finding.rule);
	/* PerfDog takes a still screen's rests for janks. They are listed, but are no fault. */
	if (frame->cause && frame->is_still && (frame->gpu_idle || isnan(frame->gpu_util)))
		return;
	add_to_group(&kind->all, frame);
	blame(kind, frame, frame->cause_rule);
	blame(kind, frame, frame->cpu_rule);
}

/* The windows are in turn the time before a late frame, and that frame. */
static uint64_t next_edge(void *context, uint64_t start_ns)
{
	const struct frame_kind *kind = context;
	const struct late_frame *frame;

	if (kind->next == kind->frames->count)
		return UINT64_MAX;
	frame = &kind->frames->list[kind->next];
	return frame->start_ns > start_ns ? frame->start_ns : frame->end_ns;
}

static int take_piece(void *context, const struct window *piece)
{
	struct frame_kind *kind = context;
	struct late_frames *frames = kind->frames;

	if (kind->next < frames->count && piece->end_ns == frames->list[kind->next].end_ns)
		judge_frame(kind, &frames->list[kind->next++], piece);
	return 0;
}

static void begin_note(const struct frame_kind *kind, struct frame_group *group)
{
	const struct rule *root = kind->all.finding.rule;
	struct finding *finding = &group->finding;

	text_append(finding->note, sizeof(finding->note), "%" PRIu64 " %s, ", finding->occurrences,
		    finding->occurrences == 1 ? kind->noun : root->id);
	if (!strcmp(root->code, JANK_RULE))
		text_append(finding->note, sizeof(finding->note), "%" PRIu64 " big, ", group->big);
	else if (group->late_ns)
		text_append(finding->note, sizeof(finding->note), "%s late in all, ",
			    duration(group->late_ns).text);
	text_append(finding->note, sizeof(finding->note), "the longest %s",
		    duration(group->longest->frame_ns).text);
}

static void add_cause(struct diagnosis *diagnosis, const struct frame_kind *kind,
		      struct frame_group *group)
{
	struct finding *finding = &group->finding;
	const char *separator = ", which also had ";

	begin_note(kind, group);
	for (size_t i = 0; i < group->longest->nr_rules; i++) {
		if (group->longest->rules[i] == group->symptom)
			continue;
		text_append(finding->note, sizeof(finding->note), "%s%s", separator,
			    group->longest->rules[i]->id);
		separator = ", ";
	}
	diagnosis_add_finding(diagnosis, finding);
}

/* Of equals, a rule comes before those under it, as its code does. */
static int longer_first(const void *left, const void *right)
{
	const struct finding *a = &((const struct frame_group *)left)->finding;
	const struct finding *b = &((const struct frame_group *)right)->finding;

	if (a->held_ns != b->held_ns)
		return a->held_ns > b->held_ns ? -1 : 1;
	return strcmp(a->rule->code, b->rule->code);
}

static void add_findings(struct diagnosis *diagnosis, struct frame_kind *kind)
{
	struct finding *all = &kind->all.finding;

	qsort(kind->groups, kind->nr_groups, sizeof(*kind->groups), longer_first);
	begin_note(kind, &kind->all);
	for (size_t i = 0; i < kind->nr_groups; i++) {
		const struct frame_group *group = &kind->groups[i];

		if (group->finding.rule->parent == all->rule)
			text_append(all->note, sizeof(all->note), "%s %" PRIu64 " %s",
				    i ? "," : ";", group->finding.occurrences,
				    group->longest->cause);
	}
	if (kind->all.pauses)
		text_append(all->note, sizeof(all->note),
			    "; %" PRIu64 " could as well be a still screen", kind->all.pauses);
	diagnosis_add_finding(diagnosis, all);
	for (size_t i = 0; i < kind->nr_groups; i++)
		add_cause(diagnosis, kind, &kind->groups[i]);
}

static int judge_frames(struct diagnosis *diagnosis, struct frame_kind *kinds,
			const struct summary *summary)
{
	struct window_sink sinks[KINDS];
	uint64_t end_ns = 0;
	int err;

	for (size_t i = 0; i < KINDS; i++) {
		struct late_frames *frames = kinds[i].frames;

		sinks[i] = (struct window_sink){ { .next = next_edge }, take_piece, &kinds[i] };
		kinds[i].judge = diagnosis->judge;
		kinds[i].groups = xcalloc(rule_book()->nr_rules, sizeof(struct frame_group));
		frames->rules = xcalloc(rule_book()->nr_rules, sizeof(struct rule));
		if (frames->count)
			end_ns = MAX(end_ns, frames->list[frames->count - 1].end_ns);
	}
	err = end_ns ? windows_walk(summary->capture, summary->whole.start_ns, end_ns, sinks, KINDS,
				    NULL) :
		       0;
	for (size_t i = 0; i < KINDS; i++) {
		if (kinds[i].all.longest)
			add_findings(diagnosis, &kinds[i]);
		free(kinds[i].groups);
	}
	return err;
}

int late_frames_diagnose(struct diagnosis *diagnosis, const struct summary *summary)
{
	const int source = frame_source(&summary->capture->description);
	struct frame_kind kinds[KINDS] = {
		[HITCHES] = { "hitch", &diagnosis->hitches,
			      .all.finding.rule = rule_by_code(HITCH_RULE) },
		[JANKS] = { "jank", &diagnosis->janks,
			    .all.finding.rule = rule_by_code(JANK_RULE) },
		[PAUSES] = { "pause", &diagnosis->pauses,
			     .all.finding.rule = rule_by_code(PAUSE_RULE) },
	};

	if (source < 0)
		return 0;
	return find_frames(kinds, summary, (size_t)source) ?:
							     judge_frames(diagnosis, kinds, summary);
}

void late_frames_free(struct late_frames *frames)
{
	for (size_t i = 0; i < frames->nr_rules; i++) {
		free((char *)frames->rules[i].code);
		free((char *)frames->rules[i].id);
	}
	free(frames->rules);
	free(frames->list);
}
