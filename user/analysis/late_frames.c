// SPDX-License-Identifier: GPL-2.0
/*
 * One pass over the frames lists the janks. A walk then makes a window of each jank, and the rules
 * that hold in that window give its cause. There is a finding for all janks together, and one for
 * the janks of each cause. Where the GPU was idle, what the CPUs did is a cause under that one.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/diagnosis.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

#define MAX_JANKS 100000
#define ID_PREFIX "janks-"

/* The janks of one cause. @symptom is a rule from the rule book; the evidence is from @longest. */
struct jank_group {
	const struct rule *symptom;
	struct finding finding;
	uint64_t big;
	const struct late_frame *longest;
};

/* A walk whose windows are in turn the time before a jank, and the jank. */
struct jank_walk {
	struct diagnosis *diagnosis;
	size_t next;
	size_t nr_groups;
	struct jank_group *groups;
	struct jank_group all;
};

static int find_janks(struct late_frames *janks, struct capture *capture, size_t source,
		      const struct window *span)
{
	struct sample_cursor cursor;
	const struct sample *sample = &cursor.sample;
	struct pacing pacing = { 0 };
	struct judged_frame frame;
	int found;

	samples_open(&cursor, capture, source);
	while ((found = frames_next(&cursor, &pacing, &frame)) > 0 &&
	       sample->end_ns <= capture->start_ns + span->end_ns) {
		const uint64_t end_ns = sample->end_ns - capture->start_ns;

		if (!frame.length_ns || frame.pace == PACE_STEADY ||
		    sample->end_ns <= capture->start_ns + span->start_ns)
			continue;
		if (janks->count == MAX_JANKS) {
			warning("only the first %d janks are diagnosed; give --from and --to",
				MAX_JANKS);
			break;
		}
		janks->list = array_grow(janks->list, janks->count, sizeof(*janks->list));
		janks->list[janks->count++] = (struct late_frame){
			.start_ns = end_ns - MIN(frame.length_ns, end_ns - span->start_ns),
			.end_ns = end_ns,
			.frame_ns = frame.length_ns,
			.big = frame.pace == PACE_BIG_JANK,
		};
	}
	samples_close(&cursor);
	return MIN(found, 0);
}

static bool holds(const struct judge *judge, const struct rule *rule)
{
	return judge_verdict(judge, rule)->holds.number == 1;
}

/* The rule under @parent, or with NULL the symptom, that has the most at stake; or NULL. */
static const struct rule *costliest(const struct late_frame *jank, const struct judge *judge,
				    const struct rule *parent)
{
	const struct rule *best = NULL;

	for (size_t i = 0; i < jank->nr_rules; i++) {
		const struct rule *rule = jank->rules[i];

		if (rule_symptom(rule) == parent &&
		    (!best || judge_verdict(judge, rule)->cost > judge_verdict(judge, best)->cost))
			best = rule;
	}
	return best;
}

/* Returns the rule that explains the jank. One frame is too short for the rules that must last. */
static const struct rule *explain(struct late_frame *jank, const struct judge *judge)
{
	const struct rule *idle = rule_by_code("J1");

	jank->gpu_util = judge_comparison(judge, check_by_id("gpu_idle"))->value;
	jank->gpu_idle = holds(judge, idle);
	for (size_t i = 0; i < rule_book()->nr_rules && jank->nr_rules < MAX_FRAME_RULES; i++) {
		const struct rule *rule = &rule_book()->rules[i];

		/* A rule with no title makes no finding, and so explains nothing. */
		if (rule->title && !rule->for_frames && !rule->must_last && holds(judge, rule))
			jank->rules[jank->nr_rules++] = rule;
	}
	return jank->gpu_idle ? idle : costliest(jank, judge, NULL) ?: rule_by_code("J2");
}

static struct jank_group *group_of(struct jank_walk *walk, const struct rule *symptom)
{
	struct late_frames *janks = &walk->diagnosis->janks;
	struct jank_group *group;
	struct rule *rule;

	for (size_t i = 0; i < walk->nr_groups; i++) {
		if (walk->groups[i].symptom == symptom)
			return &walk->groups[i];
	}
	group = &walk->groups[walk->nr_groups++];
	group->symptom = symptom;
	group->finding.rule = symptom;
	if (symptom->for_frames)
		return group;

	rule = &janks->rules[janks->nr_rules++];
	*rule = *symptom;
	rule->code = xasprintf("J.%s", symptom->code);
	rule->id = xasprintf(ID_PREFIX "%s", symptom->id);
	rule->parent = walk->all.finding.rule;
	group->finding.rule = rule;
	return group;
}

/* Returns whether it is the longest so far. */
static bool add_to_group(struct jank_group *group, const struct late_frame *jank)
{
	finding_add_stretch(&group->finding, (struct stretch){ jank->start_ns, jank->end_ns });
	group->finding.cost_s = seconds(group->finding.held_ns);
	group->big += jank->big;
	if (group->longest && group->longest->frame_ns >= jank->frame_ns)
		return false;
	group->longest = jank;
	return true;
}

/*
 * The symptom may have no finding of its own, so the janks' finding takes the advice of its cause.
 */
static void take_evidence(struct jank_group *group, const struct judge *judge)
{
	const struct rule *cause = costliest(group->longest, judge, group->symptom);

	group->finding.evidence = rule_evidence_of(judge, group->symptom);
	if (!group->symptom->for_frames)
		memcpy(((struct rule *)group->finding.rule)->advice,
		       (cause ?: group->symptom)->advice, sizeof(group->symptom->advice));
}

/* Adds @jank to the janks of @rule, and returns the name of that cause. */
static const char *blame(struct jank_walk *walk, const struct late_frame *jank,
			 const struct rule *rule)
{
	struct jank_group *group = group_of(walk, rule);

	if (add_to_group(group, jank))
		take_evidence(group, walk->diagnosis->judge);
	return group->finding.rule->id + strlen(ID_PREFIX);
}

static void judge_jank(struct jank_walk *walk, struct late_frame *jank, const struct window *window)
{
	struct judge *judge = walk->diagnosis->judge;
	const struct rule_book *book = rule_book();
	const struct rule *cause;

	judge_window(judge, window);
	cause = explain(jank, judge);
	jank->cause = blame(walk, jank, cause);
	add_to_group(&walk->all, jank);
	for (const struct rule *rule = book->rules; rule < book->rules + book->nr_rules; rule++) {
		if (rule->for_frames && rule->parent == cause && holds(judge, rule))
			jank->cpu_cause = blame(walk, jank, rule);
	}
}

static uint64_t next_edge(void *context, uint64_t start_ns)
{
	const struct jank_walk *walk = context;
	const struct late_frames *janks = &walk->diagnosis->janks;
	const struct late_frame *jank = janks->list + walk->next;

	if (walk->next == janks->count)
		return UINT64_MAX;
	return jank->start_ns > start_ns ? jank->start_ns : jank->end_ns;
}

static int take_piece(void *context, const struct window *piece)
{
	struct jank_walk *walk = context;
	struct late_frames *janks = &walk->diagnosis->janks;

	if (piece->end_ns == janks->list[walk->next].end_ns)
		judge_jank(walk, &janks->list[walk->next++], piece);
	return 0;
}

static void begin_note(struct jank_group *group)
{
	struct finding *finding = &group->finding;

	text_append(finding->note, sizeof(finding->note),
		    "%" PRIu64 " jank%s, %" PRIu64 " big, the longest %s", finding->occurrences,
		    finding->occurrences == 1 ? "" : "s", group->big,
		    duration(group->longest->frame_ns).text);
}

static void add_cause(struct diagnosis *diagnosis, struct jank_group *group)
{
	struct finding *finding = &group->finding;
	const char *separator = ", which also had ";

	begin_note(group);
	for (size_t i = 0; i < group->longest->nr_rules; i++) {
		if (group->longest->rules[i] == group->symptom)
			continue;
		text_append(finding->note, sizeof(finding->note), "%s%s", separator,
			    group->longest->rules[i]->id);
		separator = ", ";
	}
	diagnosis_add_finding(diagnosis, finding);
}

static void add_findings(struct jank_walk *walk)
{
	struct finding *all = &walk->all.finding;

	begin_note(&walk->all);
	for (size_t i = 0; i < walk->nr_groups; i++) {
		const struct jank_group *group = &walk->groups[i];

		if (group->finding.rule->parent == all->rule)
			text_append(all->note, sizeof(all->note), "%s %" PRIu64 " %s",
				    i ? "," : ";", group->finding.occurrences,
				    group->longest->cause);
	}
	diagnosis_add_finding(walk->diagnosis, all);
	for (size_t i = 0; i < walk->nr_groups; i++)
		add_cause(walk->diagnosis, &walk->groups[i]);
}

int late_frames_diagnose(struct diagnosis *diagnosis, const struct summary *summary)
{
	struct capture *capture = summary->capture;
	const struct window *span = &summary->whole;
	const int source = frame_source(&capture->description);
	struct jank_walk walk = { .diagnosis = diagnosis, .all.finding.rule = rule_by_code("J") };
	const struct window_sink sink = { { .next = next_edge }, take_piece, &walk };
	struct late_frames *janks = &diagnosis->janks;
	int err = source < 0 ? 0 : find_janks(janks, capture, (size_t)source, span);

	if (err || !janks->count)
		return err;
	janks->rules = xcalloc(rule_book()->nr_rules, sizeof(*janks->rules));
	walk.groups = xcalloc(rule_book()->nr_rules, sizeof(*walk.groups));
	err = windows_walk(capture, span->start_ns, janks->list[janks->count - 1].end_ns, &sink, 1,
			   NULL);
	if (!err)
		add_findings(&walk);
	free(walk.groups);
	return err;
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
