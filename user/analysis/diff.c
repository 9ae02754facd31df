// SPDX-License-Identifier: GPL-2.0
/*
 * The runs are read one at a time, and a few numbers for each metric are all that is kept of most.
 * Only each side's first run keeps its summary, which names the metrics and feeds the charts, and
 * only A's first keeps its series. So memory hardly grows with the number of runs.
 */
#include <stdlib.h>
#include <string.h>

#include "analysis/diff.h"
#include "analysis/diff_cautions.h"
#include "analysis/diff_verdict.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"

#define FNV_PRIME UINT64_C(0x100000001b3)

/* Keeps one copy of each reason. It takes ownership of @reason. */
static const char *keep_reason(struct diff *diff, char *reason)
{
	for (size_t i = 0; i < diff->nr_reasons; i++) {
		if (!strcmp(diff->reasons[i], reason)) {
			free(reason);
			return diff->reasons[i];
		}
	}
	diff->reasons = array_grow(diff->reasons, diff->nr_reasons, sizeof(reason));
	diff->reasons[diff->nr_reasons++] = reason;
	return reason;
}

/* A value's reason belongs to its summary, which is soon freed. */
static struct value keep_value(struct diff *diff, struct value value)
{
	if (value.why)
		value.why = keep_reason(diff, xstrdup(value.why));
	return value;
}

/* Two recordings never share their start and all their counts, but a copy of a file does. */
static uint64_t checksum_of(const struct summary *summary)
{
	const struct description *description = &summary->capture->description;
	uint64_t sum = summary->capture->start_ns;

	for (size_t i = 0; i < description->nr_sources; i++) {
		const struct tally *tally = &summary->whole.tallies[i];

		sum = (sum ^ tally->covered_ns) * FNV_PRIME;
		for (size_t j = 0; j < description->sources[i].columns; j++)
			sum = (sum ^ tally->counts[j]) * FNV_PRIME;
	}
	return sum;
}

static void list_terms(struct diff *diff)
{
	for (size_t i = 0; i < diff->budgets->count; i++) {
		const struct budget *budget = &diff->budgets->list[i];

		for (size_t j = 0; j < budget->nr_terms; j++) {
			diff->terms = array_grow(diff->terms, diff->nr_terms,
						 sizeof(const struct term *));
			diff->terms[diff->nr_terms++] = &budget->terms[j];
		}
	}
}

/*
 * The first run's @series becomes the reference, and any later one is freed here. The total of an
 * occurrence may vary with its time, which no series shows.
 */
static void pair_with_reference(struct diff *diff, struct run *run, struct level_series *series)
{
	const struct side *a = &diff->sides[SIDE_A];

	run->pairings = xcalloc(diff->nr_figures, sizeof(struct run_pairing));
	if (!diff->reference) {
		diff->reference = series;
		return;
	}
	for (size_t i = 0; i < diff->nr_figures; i++) {
		struct run_pairing *pairing = &run->pairings[i];

		*pairing = pair_runs(&diff->reference[i], &series[i]);
		if (a->summary.region && figure_is_total(&a->summary, &a->summary.figures[i]))
			pairing->level_margin =
				hypot(pairing->level_margin,
				      diff->reference[i].value *
					      run_time_margin(&a->runs->time, &run->time) /
					      a->runs->time.ms);
	}
	series_free(series, diff->nr_figures);
}

static int keep_run(struct diff *diff, struct side *side, const char *name,
		    const struct summary *summary)
{
	struct run *run = &side->runs[side->nr_runs];
	struct level_series *series;
	struct run_time time;

	series = run_time_measure(&time, summary) ? NULL : series_measure(summary);
	if (!series)
		return -1;
	if (!diff->reference) {
		diff->nr_figures = summary->nr_figures + summary->nr_hidden;
		list_terms(diff);
	}
	*run = (struct run){
		.name = name,
		.capture = summary->capture,
		.span_ns = summary_span_ns(summary),
		.samples = summary_samples(summary),
		.lost = summary_lost(summary),
		.beat_bytes = summary_beat_width(summary).bytes,
		.checksum = checksum_of(summary),
		.time = time,
		.values = xcalloc(diff->nr_figures + diff->nr_terms, sizeof(struct value)),
		.evidence = xcalloc(diff->nr_figures, sizeof(struct evidence)),
	};
	side->nr_runs++;
	for (size_t i = 0; i < diff->nr_figures; i++) {
		run->values[i] = keep_value(diff, summary->figures[i].value);
		run->values[i].number /= series_divisor(summary, &summary->figures[i]);
		run->evidence[i] = summary->figures[i].evidence;
	}
	for (size_t i = 0; i < diff->nr_terms; i++)
		run->values[diff->nr_figures + i] =
			keep_value(diff, summary_term(summary, diff->terms[i]));
	pair_with_reference(diff, run, series);
	return 0;
}

/* A run that counted twice would make the spread between runs seem smaller than it is. */
static int keep_unless_repeated(struct diff *diff, struct side *side, const char *name,
				const struct summary *summary, const struct diagnosis *diagnosis)
{
	const uint64_t checksum = checksum_of(summary);

	for (size_t i = 0; i < side->nr_runs; i++) {
		if (side->runs[i].checksum != checksum)
			continue;
		diff_add_caution(diff, xasprintf("%s holds the same run as %s, which counts once",
						 name, side->runs[i].name));
		return 0;
	}
	late_counts_add(&side->late, summary);
	side_findings_add(&side->findings, diagnosis, summary_span_ns(summary));
	return keep_run(diff, side, name, summary);
}

int diff_add_run(struct diff *diff, int side, const char *name, struct capture *capture)
{
	struct side *runs = &diff->sides[side];
	struct summary later, *summary = runs->nr_runs ? &later : &runs->summary;
	struct diagnosis diagnosis = { 0 };
	int err = summary_init(summary, capture, diff->selection, diff->request) ||
		  budgets_add_to_summary(diff->budgets, summary) ||
		  diagnosis_init(&diagnosis, &capture->description, &summary->settings,
				 &(struct thresholds){ 0 }) ||
		  diagnosis_run(&diagnosis, summary) ||
		  keep_unless_repeated(diff, runs, name, summary, &diagnosis);

	diagnosis_free(&diagnosis);
	if (summary == &later)
		summary_free(&later);
	return err ? fail_within("%s: ", name) : 0;
}

/*
 * A side has no value unless every run has one: the missing run may have been the bad one. A
 * withheld value wins over a plain null, which either() could replace.
 */
static struct value mean_of_runs(struct diff *diff, const struct side *side, size_t index)
{
	struct value mean = side->runs[0].values[index];
	const struct run *lacking = NULL;
	size_t known = 0;
	double sum = 0;

	for (const struct run *run = side->runs; run < side->runs + side->nr_runs; run++) {
		if (is_null(run->values[index])) {
			if (!lacking || is_withheld(run->values[index]))
				lacking = run;
			continue;
		}
		sum += run->values[index].number;
		known++;
	}
	if (lacking) {
		mean = lacking->values[index];
		if (known)
			mean.why = keep_reason(diff,
					       xasprintf("in %s, %s", lacking->label, mean.why));
		return mean;
	}
	mean.number = sum / (double)known;
	return mean;
}

static void finish_side(struct diff *diff, struct side *side, char letter)
{
	for (size_t i = 0; i < side->nr_runs; i++) {
		char *label = side->runs[i].label;

		text_append(label, RUN_LABEL_SIZE, "%c", letter);
		if (side->nr_runs > 1)
			text_append(label, RUN_LABEL_SIZE, "%zu", i + 1);
	}
	side->means = xcalloc(diff->nr_figures + diff->nr_terms, sizeof(struct value));
	for (size_t i = 0; i < diff->nr_figures + diff->nr_terms; i++)
		side->means[i] = mean_of_runs(diff, side, i);
}

static struct value in_percent(struct value part, struct value a)
{
	if (is_null(part) || part.number == 0)
		return part;
	if (a.number == 0)
		return null_value("it is 0 in A, so its change is no percentage");
	return (struct value){ .number = 100 * part.number / fabs(a.number) };
}

static struct value difference(struct value a, struct value b)
{
	if (is_null(a) || is_null(b))
		return is_null(a) && !is_withheld(b) ? a : b;
	return (struct value){ .number = b.number - a.number };
}

static struct value noise_of(const struct diff *diff, size_t figure)
{
	const struct side *a = &diff->sides[SIDE_A], *b = &diff->sides[SIDE_B];
	struct run_set sets[SIDES];
	struct value noise;

	for (int side = 0; side < SIDES; side++) {
		const struct run *runs = diff->sides[side].runs;

		sets[side].count = diff->sides[side].nr_runs;
		for (size_t i = 0; i < sets[side].count; i++) {
			sets[side].values[i] = runs[i].values[figure].number;
			sets[side].pairings[i] = runs[i].pairings[figure];
		}
	}
	noise = noise_between(&sets[SIDE_A], &sets[SIDE_B]);
	if (!is_null(noise))
		noise.number = fmax(noise.number, late_chance(a->summary.figures[figure].name,
							      &a->late, a->means[figure].number,
							      &b->late, b->means[figure].number));
	return noise;
}

static struct evidence weakest_evidence(const struct diff *diff, size_t figure)
{
	struct evidence evidence = { 0 };

	for (const struct side *side = diff->sides; side < diff->sides + SIDES; side++) {
		for (size_t i = 0; i < side->nr_runs; i++)
			evidence_weaken(&evidence, &side->runs[i].evidence[figure]);
	}
	return evidence;
}

/* Fills in what follows from the values of @row and their @noise, which is in their unit. */
static void compare_values(struct diff_row *row, struct value noise)
{
	const struct value a = row->values[SIDE_A], moved = difference(a, row->values[SIDE_B]);

	row->change = in_percent(moved, a);
	row->noise = in_percent(noise, a);
	row->exceeds = is_null(noise) ?
			       noise :
			       (struct value){ .number = fabs(moved.number) > noise.number };
}

/* What was not counted may differ by any amount, so a verdict needs as much as a budget does. */
static struct diff_row figure_row(const struct diff *diff, size_t figure)
{
	const struct side *a = &diff->sides[SIDE_A], *b = &diff->sides[SIDE_B];
	const struct figure *named = &b->summary.figures[figure];
	const struct value moved = difference(a->means[figure], b->means[figure]);
	struct diff_row row = {
		.name = named->name,
		.unit = named->unit,
		.is_total = figure_is_total(&b->summary, named),
		.values = { a->means[figure], b->means[figure] },
		.evidence = weakest_evidence(diff, figure),
		.direction = direction_of(named->name),
	};

	compare_values(&row, is_null(moved) ? moved :
					      value_for_purpose(noise_of(diff, figure),
								&row.evidence, FOR_BUDGET));
	return row;
}

/* Returns false if some run has no time. */
static bool find_time_row(const struct diff *diff, struct diff_row *row)
{
	const struct run *first = diff->sides[SIDE_A].runs;
	struct run_set sets[SIDES] = { 0 };

	*row = (struct diff_row){
		.name = diff->request->region ? "region time" : "launch time",
		.unit = "ms",
		.is_time = true,
		.direction = { .sign = -1, .rank = RANK_OUTCOME, .sets_pace = true },
	};
	for (int side = 0; side < SIDES; side++) {
		const struct run *runs = diff->sides[side].runs;

		sets[side].count = diff->sides[side].nr_runs;
		for (size_t i = 0; i < sets[side].count; i++) {
			if (!runs[i].time.count)
				return false;
			sets[side].values[i] = runs[i].time.ms;
			sets[side].pairings[i].level_margin = run_time_margin(&first->time,
									      &runs[i].time);
			row->values[side].number += runs[i].time.ms / (double)sets[side].count;
		}
	}
	compare_values(row, noise_between(&sets[SIDE_A], &sets[SIDE_B]));
	return true;
}

static void find_rows(struct diff *diff)
{
	const size_t shown = diff->sides[SIDE_A].summary.nr_figures;

	diff->rows = xcalloc(shown + 1, sizeof(*diff->rows));
	for (size_t i = 0; i < shown; i++)
		diff->rows[i] = figure_row(diff, i);
	diff->nr_rows = shown + find_time_row(diff, &diff->rows[shown]);
}

double side_length_ns(const struct side *side)
{
	double sum = 0;

	for (size_t i = 0; i < side->nr_runs; i++)
		sum += (double)side->runs[i].span_ns;
	return sum / (double)side->nr_runs;
}

bool diff_lengths_differ(const struct diff *diff)
{
	const double a_ns = side_length_ns(&diff->sides[SIDE_A]);

	return !diff->request->region &&
	       fabs(side_length_ns(&diff->sides[SIDE_B]) - a_ns) > NOISE_FLOOR * a_ns;
}

/* A limit on the peak must hold in every run. */
static struct value highest_of_runs(const struct side *side, size_t index)
{
	struct value highest = side->means[index];

	for (size_t i = 0; i < side->nr_runs; i++) {
		if (side->runs[i].values[index].number > highest.number)
			highest = side->runs[i].values[index];
	}
	return highest;
}

static struct value value_of_term(void *context, const struct term *term)
{
	const struct diff *diff = context;
	const struct side *a = &diff->sides[SIDE_A], *b = &diff->sides[SIDE_B];
	size_t index = diff->nr_figures, figure = 0;
	struct value moved;

	while (diff->terms[index - diff->nr_figures] != term)
		index++;
	if (term->aspect == ASPECT_VALUE)
		return term->statistic == STATISTIC_MAX ? highest_of_runs(b, index) :
							  b->means[index];
	moved = difference(a->means[index], b->means[index]);
	/* A run that a budget may not be judged on has no noise for it either. */
	if (term->aspect == ASPECT_CHANGE || is_null(moved))
		return in_percent(moved, a->means[index]);
	while (strcmp(a->summary.figures[figure].name, term->metric) != 0)
		figure++;
	return figure_row(diff, figure).noise;
}

void diff_finish(struct diff *diff)
{
	finish_side(diff, &diff->sides[SIDE_A], 'A');
	finish_side(diff, &diff->sides[SIDE_B], 'B');
	find_rows(diff);
	diff_find_cautions(diff);
	diff_find_verdict(diff);
	budgets_evaluate(diff->budgets, value_of_term, diff);
}

const struct description *diff_find_emulated(const struct diff *diff)
{
	for (const struct side *side = diff->sides; side < diff->sides + SIDES; side++) {
		for (size_t i = 0; i < side->nr_runs; i++) {
			if (side->runs[i].capture->description.emulated)
				return &side->runs[i].capture->description;
		}
	}
	return NULL;
}

static void free_texts(char **texts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		free(texts[i]);
	free(texts);
}

void diff_free(struct diff *diff)
{
	for (struct side *side = diff->sides; side < diff->sides + SIDES; side++) {
		for (size_t i = 0; i < side->nr_runs; i++) {
			free(side->runs[i].values);
			free(side->runs[i].evidence);
			free(side->runs[i].pairings);
		}
		free(side->means);
		side_findings_free(&side->findings);
		if (side->summary.capture)
			summary_free(&side->summary);
	}
	series_free(diff->reference, diff->nr_figures);
	free(diff->terms);
	free(diff->rows);
	free_texts(diff->reasons, diff->nr_reasons);
	free_texts(diff->cautions, diff->nr_cautions);
}
