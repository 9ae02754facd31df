// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/diagnosis.h"
#include "analysis/turns.h"
#include "base/alloc.h"
#include "base/units.h"
#include "metrics/gpu.h"

/* Over less than several frames, cycles and pixels belong to different passes. */
#define WINDOW_NS (250 * NS_PER_MS)
/* One window that spans two scenes can mimic some rules, so those must hold in this many. */
#define LASTING_WINDOWS 2
/* A stretch of up to this many windows may have none that lies wholly within it. */
#define MIXED_WINDOWS 2
/* Shorter slices would cost more time than they add precision. */
#define SLICE_NS (5 * NS_PER_MS)
/* No stretch is cut to less than a frame at 30 Hz, since its evidence would mean little. */
#define MIN_STRETCH_NS (NS_PER_S / 30)

/*
 * What has been seen of one rule so far.
 *
 * @nr_windows: in how many windows in a row it has held now
 * @streak:     the counts of that stretch, up to the window that was judged last
 * @first:      what it found in the first of those windows
 * @was_brief:  the streak has just been kept, and all its windows may hold other work too
 * @floor_ns:   where the last stretch of it, or of a rule under it, ended
 * @held:       the counts of all the streaks that were kept
 * @judged:     it had a result at some time
 * @settled:    it had one that did not come from a lack of values
 */
struct rule_state {
	struct finding finding;
	uint64_t nr_windows;
	struct window streak;
	double streak_cost_s;
	struct rule_evidence first;
	bool was_brief;
	uint64_t floor_ns;
	struct window held;
	bool judged, settled;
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
	diagnosis->turns = turns_new(description, diagnosis->judge);
	sliced_init(&diagnosis->judged, description);
	sliced_init(&diagnosis->waiting, description);
	sliced_init(&diagnosis->open, description);
	return diagnosis->judge ? 0 : -1;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
	for (size_t i = 0; diagnosis->states && i < rule_book()->nr_rules; i++) {
		window_free(&diagnosis->states[i].streak, diagnosis->description);
		window_free(&diagnosis->states[i].held, diagnosis->description);
		free(diagnosis->states[i].finding.stretches);
	}
	for (size_t i = 0; i < diagnosis->nr_findings; i++)
		free(diagnosis->findings[i].stretches);
	sliced_free(&diagnosis->judged, diagnosis->description);
	sliced_free(&diagnosis->waiting, diagnosis->description);
	sliced_free(&diagnosis->open, diagnosis->description);
	turns_free(diagnosis->turns);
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

void finding_add_stretch(struct finding *finding, struct stretch stretch)
{
	finding->stretches = stretches_append(finding->stretches, &finding->nr_stretches, stretch);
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

static struct rule_state *state_of(const struct diagnosis *diagnosis, const struct rule *rule)
{
	return &diagnosis->states[rule - rule_book()->rules];
}

static void extend_streak(const struct diagnosis *diagnosis, struct rule_state *state,
			  uint64_t end_ns)
{
	sliced_extend(&state->streak, &diagnosis->judged, end_ns, diagnosis->description);
	sliced_extend(&state->streak, &diagnosis->waiting, end_ns, diagnosis->description);
}

static void keep_stretch(const struct diagnosis *diagnosis, struct rule_state *state,
			 const struct window *counts)
{
	if (!state->finding.occurrences)
		state->finding.evidence = state->first;
	window_add(&state->held, counts, diagnosis->description);
	finding_add_stretch(&state->finding, (struct stretch){ counts->start_ns, counts->end_ns });
}

/* @lasting is how many windows a rule that must last has to hold for. */
static void end_streak(const struct diagnosis *diagnosis, struct rule_state *state, uint64_t end_ns,
		       uint64_t lasting)
{
	const struct rule *rule = state->finding.rule;
	struct stretch stretch = { .start_ns = state->streak.start_ns };

	extend_streak(diagnosis, state,
		      MAX(end_ns, MAX(state->floor_ns, stretch.start_ns + MIN_STRETCH_NS)));
	stretch.end_ns = state->streak.end_ns;
	if (length_of(stretch) && (!rule->must_last || state->nr_windows >= lasting)) {
		keep_stretch(diagnosis, state, &state->streak);
		state->finding.cost_s += state->streak_cost_s;
		state->was_brief = rule->title && state->nr_windows <= MIXED_WINDOWS;
	}
	for (; rule; rule = rule->parent) {
		struct rule_state *above = state_of(diagnosis, rule);

		above->floor_ns = MAX(above->floor_ns, stretch.end_ns);
	}
	state->nr_windows = 0;
}

static void begin_streak(const struct diagnosis *diagnosis, struct rule_state *state)
{
	const struct rule *rule = state->finding.rule;
	uint64_t start_ns = diagnosis->judged.count ? turns_start_ns(diagnosis->turns, rule) :
						      diagnosis->waiting.sum.start_ns;

	if (rule->parent)
		start_ns = MAX(start_ns, state_of(diagnosis, rule->parent)->streak.start_ns);
	window_clear(&state->streak, diagnosis->description);
	state->streak.start_ns = state->streak.end_ns = MAX(start_ns, state->floor_ns);
	state->streak_cost_s = 0;
	state->first = rule_evidence_of(diagnosis->judge, rule);
}

static void follow_streak(const struct diagnosis *diagnosis, struct rule_state *state)
{
	const struct window *window = &diagnosis->waiting.sum;

	if (!state->nr_windows++)
		begin_streak(diagnosis, state);
	extend_streak(diagnosis, state, window->start_ns);
	state->streak_cost_s += judge_verdict(diagnosis->judge, state->finding.rule)->cost *
				seconds(window_length_ns(window));
}

static void note_if_judged(const struct diagnosis *diagnosis, struct rule_state *state,
			   bool is_counted)
{
	const struct rule *rule = state->finding.rule;
	const struct verdict *verdict = judge_verdict(diagnosis->judge, rule);

	if (!is_counted) {
		if (!rule->parent)
			state->why_unjudged = "too little of the time was counted";
	} else if (verdict->reached && is_null(verdict->holds)) {
		state->why_unjudged = verdict->holds.why;
	} else if (verdict->reached) {
		state->judged = true;
		state->settled = state->settled || judge_has_settled(diagnosis->judge, rule);
	}
}

static bool is_barely_counted(const struct diagnosis *diagnosis, const struct window *window)
{
	int mali = gpu_counter_source(diagnosis->description);

	return mali >= 0 && tally_counted_ns(&window->tallies[mali]) &&
	       tally_is_mostly_gap(&window->tallies[mali]);
}

/* Gives @streak, which was judged last, to the causes of @symptom that have no part of it yet. */
static void add_causes(const struct diagnosis *diagnosis, const struct rule *symptom,
		       const struct window *streak)
{
	for (size_t i = 0; i < rule_book()->nr_rules; i++) {
		struct rule_state *state = &diagnosis->states[i];
		const struct rule *rule = state->finding.rule;

		if (rule->parent != symptom || rule->must_last ||
		    !judge_holds(diagnosis->judge, rule) || state->floor_ns > streak->start_ns)
			continue;
		state->first = rule_evidence_of(diagnosis->judge, rule);
		keep_stretch(diagnosis, state, streak);
		state->finding.cost_s += judge_verdict(diagnosis->judge, rule)->cost *
					 seconds(window_length_ns(streak));
		state->floor_ns = streak->end_ns;
		add_causes(diagnosis, rule, streak);
	}
}

/* The work around a brief event dilutes its windows, so a cause may show only in the event itself. */
static void explain_brief_streaks(const struct diagnosis *diagnosis)
{
	for (size_t i = 0; i < rule_book()->nr_rules; i++) {
		struct rule_state *state = &diagnosis->states[i];

		if (!state->was_brief)
			continue;
		state->was_brief = false;
		judge_window(diagnosis->judge, &state->streak);
		add_causes(diagnosis, state->finding.rule, &state->streak);
	}
}

/* A cause ends before its symptom and begins after it, so that it always lies within it. */
static void judge_waiting(struct diagnosis *diagnosis)
{
	const struct rule_book *book = rule_book();
	const bool is_counted = !is_barely_counted(diagnosis, &diagnosis->waiting.sum);

	judge_window(diagnosis->judge, &diagnosis->waiting.sum);
	turns_advance(diagnosis->turns, &diagnosis->judged, &diagnosis->waiting, is_counted);
	for (size_t i = book->nr_rules; i--;) {
		const struct rule *rule = &book->rules[i];

		if (diagnosis->states[i].nr_windows &&
		    !(is_counted && judge_holds(diagnosis->judge, rule)))
			end_streak(diagnosis, &diagnosis->states[i],
				   turns_end_ns(diagnosis->turns, rule), LASTING_WINDOWS);
	}
	for (size_t i = 0; i < book->nr_rules; i++) {
		if (book->rules[i].for_frames)
			continue;
		note_if_judged(diagnosis, &diagnosis->states[i], is_counted);
		if (is_counted && judge_holds(diagnosis->judge, &book->rules[i]))
			follow_streak(diagnosis, &diagnosis->states[i]);
	}
	explain_brief_streaks(diagnosis);
}

static void close_window(struct diagnosis *diagnosis)
{
	const struct sliced_window oldest = diagnosis->judged;

	if (diagnosis->waiting.count)
		judge_waiting(diagnosis);
	diagnosis->judged = diagnosis->waiting;
	diagnosis->waiting = diagnosis->open;
	diagnosis->open = oldest;
	sliced_clear(&diagnosis->open, diagnosis->description);
}

/* Judges what is left of a run of slices. If it has only one window, no rule can last longer. */
static void end_run(struct diagnosis *diagnosis)
{
	const struct description *description = diagnosis->description;

	for (size_t i = 0; i < diagnosis->open.count; i++)
		sliced_append(&diagnosis->waiting, &diagnosis->open.slices[i], description);
	if (diagnosis->waiting.count)
		judge_waiting(diagnosis);
	for (size_t i = 0; i < rule_book()->nr_rules; i++) {
		if (diagnosis->states[i].nr_windows)
			end_streak(diagnosis, &diagnosis->states[i], UINT64_MAX,
				   diagnosis->judged.count ? LASTING_WINDOWS : 1);
	}
	explain_brief_streaks(diagnosis);
	sliced_clear(&diagnosis->judged, description);
	sliced_clear(&diagnosis->waiting, description);
	sliced_clear(&diagnosis->open, description);
}

/* A window ends with the slice that is nearest to a regular grid, from the start of the run. */
static int take_slice(void *context, const struct window *slice)
{
	struct diagnosis *diagnosis = context;
	const struct sliced_window *last = diagnosis->open.count ? &diagnosis->open :
								   &diagnosis->waiting;

	if (!last->count || last->sum.end_ns != slice->start_ns) {
		end_run(diagnosis);
		diagnosis->due_ns = slice->start_ns + diagnosis->window_ns;
	}
	sliced_append(&diagnosis->open, slice, diagnosis->description);
	if (slice->end_ns + window_length_ns(slice) / 2 <= diagnosis->due_ns)
		return 0;
	close_window(diagnosis);
	diagnosis->due_ns = MAX(diagnosis->due_ns, slice->start_ns) + diagnosis->window_ns;
	return 0;
}

/* A slice is one sample if those are long enough, since a cut sample mixes the two sides of an edge. */
static struct edge_rule edges_of_slices(uint64_t interval_ns, uint64_t window_ns)
{
	if (!interval_ns || interval_ns > window_ns / 2)
		return (struct edge_rule){ window_ns, .shortest_ns = window_ns };
	if (interval_ns < SLICE_NS)
		return (struct edge_rule){ .length_ns = SLICE_NS };
	return (struct edge_rule){ interval_ns, .keeps_to_samples = true };
}

struct window_sink diagnosis_sink(struct diagnosis *diagnosis, uint64_t span_ns)
{
	const struct description *description = diagnosis->description;
	const int mali = gpu_counter_source(description);
	const uint64_t interval_ns = mali < 0 ? description_interval_ns(description) :
						description->sources[mali].interval_ns;

	/* A single sample, which has no interval, is judged whole. */
	diagnosis->window_ns = MAX(interval_ns ? interval_ns : span_ns, WINDOW_NS);
	return (struct window_sink){ edges_of_slices(interval_ns, diagnosis->window_ns), take_slice,
				     diagnosis };
}

/*
 * The evidence and the cost are best given over all the time that the rule held. But the rule may
 * not hold for that sum: too few visible triangles at one time and too many at another add up to
 * neither. The evidence of the first window then stays, with the sum of the windows' costs.
 */
static void sum_up(const struct diagnosis *diagnosis, struct rule_state *state)
{
	struct finding *finding = &state->finding;

	judge_window(diagnosis->judge, &state->held);
	if (!judge_holds(diagnosis->judge, finding->rule))
		return;
	finding->evidence = rule_evidence_of(diagnosis->judge, finding->rule);
	finding->cost_s = judge_verdict(diagnosis->judge, finding->rule)->cost *
			  seconds(finding->held_ns);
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
	end_run(diagnosis);
	for (size_t i = 0; i < rule_book()->nr_rules; i++) {
		struct rule_state *state = &diagnosis->states[i];

		diagnosis->nr_judged += state->settled && state->finding.rule->title;
		if (state->finding.held_ns && state->finding.rule->title) {
			sum_up(diagnosis, state);
			diagnosis_add_finding(diagnosis, &state->finding);
			state->finding.stretches = NULL;
		} else if (!state->judged && state->why_unjudged) {
			diagnosis->unjudged[diagnosis->nr_unjudged++] =
				(struct unjudged){ state->finding.rule, state->why_unjudged };
		}
	}
	if (diagnosis->findings)
		qsort(diagnosis->findings, diagnosis->nr_findings, sizeof(struct finding),
		      costlier_first);
}

int diagnosis_run(struct diagnosis *diagnosis, struct summary *summary)
{
	const struct window_sink sink = diagnosis_sink(diagnosis, summary_span_ns(summary));

	if (summary_run(summary, &sink) || late_frames_diagnose(diagnosis, summary))
		return -1;
	diagnosis_finish(diagnosis);
	return 0;
}

bool diagnosis_has_settled(const struct diagnosis *diagnosis, const struct rule *rule)
{
	const struct rule_state *state = state_of(diagnosis, rule);

	if (state->judged || state->why_unjudged)
		return state->settled;
	return rule->parent && diagnosis_has_settled(diagnosis, rule->parent);
}
