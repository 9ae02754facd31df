// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/diagnosis.h"
#include "base/alloc.h"
#include "base/units.h"
#include "metrics/gpu.h"

/* Over less than several frames, cycles and pixels belong to different passes. */
#define WINDOW_NS (250 * NS_PER_MS)

/*
 * What has been seen of one rule so far.
 *
 * @streak: the counts of the windows in a row in which it holds now; empty if it does not
 * @first:  what it found in the first of those
 * @held:   the counts of all the streaks that were kept
 */
struct rule_state {
	struct finding finding;
	struct window streak;
	double streak_cost_s;
	struct rule_evidence first;
	struct window held;
	bool judged;
	const char *why_unjudged;
};

int diagnosis_init(struct diagnosis *diagnosis, const struct description *description,
		   const struct settings *settings, const struct thresholds *thresholds)
{
	const struct rule_book *book = rule_book();

	*diagnosis = (struct diagnosis){
		.description = description,
		.judge = judge_new(description, settings, thresholds),
		.states = xcalloc(book->nr_rules, sizeof(struct rule_state)),
		.unjudged = xcalloc(book->nr_rules, sizeof(struct unjudged)),
	};
	for (size_t i = 0; i < book->nr_rules; i++) {
		diagnosis->states[i].finding.rule = &book->rules[i];
		window_init(&diagnosis->states[i].streak, description);
		window_init(&diagnosis->states[i].held, description);
	}
	return diagnosis->judge ? 0 : -1;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
	for (size_t i = 0; diagnosis->states && i < rule_book()->nr_rules; i++) {
		window_free(&diagnosis->states[i].streak, diagnosis->description);
		window_free(&diagnosis->states[i].held, diagnosis->description);
	}
	late_frames_free(&diagnosis->janks);
	late_frames_free(&diagnosis->hitches);
	late_frames_free(&diagnosis->pauses);
	judge_free(diagnosis->judge);
	free(diagnosis->states);
	free(diagnosis->findings);
	free(diagnosis->unjudged);
}

static uint64_t length_of(struct stretch stretch)
{
	return stretch.end_ns - stretch.start_ns;
}

static void keep_if_among_longest(struct finding *finding, struct stretch stretch)
{
	struct stretch *kept = finding->stretches;
	size_t shortest = 0;

	if (finding->nr_stretches == MAX_STRETCHES) {
		for (size_t i = 1; i < MAX_STRETCHES; i++) {
			if (length_of(kept[i]) <= length_of(kept[shortest]))
				shortest = i;
		}
		if (length_of(stretch) <= length_of(kept[shortest]))
			return;
		memmove(kept + shortest, kept + shortest + 1,
			(--finding->nr_stretches - shortest) * sizeof(*kept));
	}
	kept[finding->nr_stretches++] = stretch;
}

void finding_add_stretch(struct finding *finding, struct stretch stretch)
{
	keep_if_among_longest(finding, stretch);
	finding->occurrences++;
	finding->held_ns += length_of(stretch);
}

void diagnosis_add_finding(struct diagnosis *diagnosis, const struct finding *finding)
{
	diagnosis->findings = array_grow(diagnosis->findings, diagnosis->nr_findings,
					 sizeof(*finding));
	diagnosis->findings[diagnosis->nr_findings] = *finding;
	diagnosis->findings[diagnosis->nr_findings].order = diagnosis->nr_findings;
	diagnosis->nr_findings++;
}

struct rule_evidence rule_evidence_of(const struct judge *judge, const struct rule *rule)
{
	struct rule_evidence evidence = { .unconfirmed = judge_verdict(judge, rule)->unconfirmed };
	const char *list = rule->evidence;
	const struct check *check;
	bool negated;

	while ((check = evidence_next(&list, &negated)) && evidence.count < MAX_EVIDENCE) {
		const struct comparison *comparison = judge_comparison(judge, check);

		if (comparison->holds.number == !negated)
			evidence.comparisons[evidence.count++] = *comparison;
	}
	return evidence;
}

static void end_streak(const struct diagnosis *diagnosis, struct rule_state *state)
{
	const struct stretch stretch = { state->streak.start_ns, state->streak.end_ns };

	if (!length_of(stretch))
		return;
	if (!state->finding.rule->must_last || length_of(stretch) >= diagnosis->lasting_ns) {
		if (!state->finding.occurrences)
			state->finding.evidence = state->first;
		window_add(&state->held, &state->streak, diagnosis->description);
		finding_add_stretch(&state->finding, stretch);
		state->finding.cost_s += state->streak_cost_s;
	}
	window_clear(&state->streak, diagnosis->description);
	state->streak.start_ns = state->streak.end_ns;
	state->streak_cost_s = 0;
}

static void follow(const struct diagnosis *diagnosis, struct rule_state *state,
		   const struct window *window)
{
	const struct verdict *verdict = judge_verdict(diagnosis->judge, state->finding.rule);

	if (verdict->reached && is_null(verdict->holds))
		state->why_unjudged = verdict->holds.why;
	else if (verdict->reached)
		state->judged = true;

	if (verdict->holds.number != 1) {
		end_streak(diagnosis, state);
		return;
	}
	if (state->streak.start_ns == state->streak.end_ns) {
		state->streak.start_ns = window->start_ns;
		state->first = rule_evidence_of(diagnosis->judge, state->finding.rule);
	}
	state->streak.end_ns = window->end_ns;
	window_add(&state->streak, window, diagnosis->description);
	state->streak_cost_s += verdict->cost * seconds(window_length_ns(window));
}

static void skip_window(const struct diagnosis *diagnosis, struct rule_state *state)
{
	if (!state->finding.rule->parent)
		state->why_unjudged = "too little of the time was counted";
	end_streak(diagnosis, state);
}

static bool is_barely_counted(const struct diagnosis *diagnosis, const struct window *window)
{
	int mali = gpu_counter_source(diagnosis->description);

	return mali >= 0 && tally_counted_ns(&window->tallies[mali]) &&
	       tally_is_mostly_gap(&window->tallies[mali]);
}

static int take_window(void *context, const struct window *window)
{
	struct diagnosis *diagnosis = context;
	bool barely_counted = is_barely_counted(diagnosis, window);

	judge_window(diagnosis->judge, window);
	for (size_t i = 0; i < rule_book()->nr_rules; i++) {
		struct rule_state *state = &diagnosis->states[i];

		if (state->finding.rule->for_frames)
			continue;
		if (barely_counted)
			skip_window(diagnosis, state);
		else
			follow(diagnosis, state, window);
	}
	return 0;
}

struct window_sink diagnosis_sink(struct diagnosis *diagnosis, uint64_t span_ns)
{
	int mali = gpu_counter_source(diagnosis->description);
	uint64_t interval_ns = mali < 0 ? 0 : diagnosis->description->sources[mali].interval_ns;
	/* A single sample, which has no interval, is judged whole. */
	uint64_t length_ns = MAX(interval_ns ? interval_ns : span_ns, WINDOW_NS);

	diagnosis->lasting_ns = MIN(2 * length_ns, span_ns);
	return (struct window_sink){ { length_ns, .shortest_ns = length_ns },
				     take_window,
				     diagnosis };
}

/*
 * The evidence is best given over all the time that the rule held. But the rule may not hold for
 * that sum: too few visible triangles at one time and too many at another add up to neither. The
 * evidence of the first window then stays.
 */
static void sum_up_evidence(const struct diagnosis *diagnosis, struct rule_state *state)
{
	judge_window(diagnosis->judge, &state->held);
	if (judge_verdict(diagnosis->judge, state->finding.rule)->holds.number == 1)
		state->finding.evidence = rule_evidence_of(diagnosis->judge, state->finding.rule);
}

/* Equal costs keep the order in which they were added, where a rule follows its parent. */
static int costlier_first(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	if (a->cost_s != b->cost_s)
		return a->cost_s > b->cost_s ? -1 : 1;
	return a->order < b->order ? -1 : 1;
}

void diagnosis_finish(struct diagnosis *diagnosis)
{
	for (size_t i = 0; i < rule_book()->nr_rules; i++) {
		struct rule_state *state = &diagnosis->states[i];

		end_streak(diagnosis, state);
		if (state->finding.held_ns && state->finding.rule->title) {
			sum_up_evidence(diagnosis, state);
			diagnosis_add_finding(diagnosis, &state->finding);
		} else if (!state->judged && state->why_unjudged) {
			diagnosis->unjudged[diagnosis->nr_unjudged++] =
				(struct unjudged){ state->finding.rule, state->why_unjudged };
		}
	}
	if (diagnosis->findings)
		qsort(diagnosis->findings, diagnosis->nr_findings, sizeof(struct finding),
		      costlier_first);
}
