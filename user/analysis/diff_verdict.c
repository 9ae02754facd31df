// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/diff_verdict.h"
#include "base/text.h"

/* From this ratio on, a change of time reads better as a factor than in percent. */
#define LARGE_FACTOR 1.5
/* A change of over this many percent is not "no change", even if the noise is larger still. */
#define MAX_QUIET_PCT 10
#define PLAIN_PCT 25
/* Hitches that take this much more or less of the time move the costs too. */
#define MAX_QUIET_LATE_SHARE 0.02

const char *diff_verdict_name(enum diff_verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_UNKNOWN] = "cannot be judged",
		[VERDICT_SAME] = "no change",
		[VERDICT_BETTER] = "better",
		[VERDICT_WORSE] = "worse",
		[VERDICT_MIXED] = "mixed",
	};

	return names[verdict];
}

struct short_text diff_quantity(const struct diff_row *row, double value)
{
	return row->is_time ? duration((uint64_t)llround(value * NS_PER_MS)) :
			      quantity(value, row->unit);
}

/* A log of one total has no noise to go by, but a change of this size is hardly chance. */
static bool is_plain_without_noise(const struct diff_row *row)
{
	return is_null(row->exceeds) && evidence_is_enough(&row->evidence) &&
	       fabs(row->change.number) > PLAIN_PCT;
}

static bool has_changed(const struct diff_row *row)
{
	return row->exceeds.number == 1 || is_plain_without_noise(row);
}

static bool has_risen(const struct diff_row *row)
{
	return row->values[SIDE_B].number > row->values[SIDE_A].number;
}

/*
 * Work that is done faster moves more bytes and draws more power in each second, which is no fault.
 * And a total says nothing if one run is simply longer.
 */
static void find_effects(struct diff *diff)
{
	struct diff_row *end = diff->rows + diff->nr_rows;
	bool has_new_pace = false;

	for (const struct diff_row *row = diff->rows; row < end; row++)
		has_new_pace |= row->direction.sets_pace && has_changed(row);
	for (struct diff_row *row = diff->rows; row < end; row++) {
		if (row->is_total && diff_lengths_differ(diff))
			row->direction = direction_of("");
		if (has_changed(row) && !(has_new_pace && row->direction.follows_pace))
			row->effect = has_risen(row) ? row->direction.sign : -row->direction.sign;
	}
}

/* Gives the first in the table of directions that has @rank and @effect, or NULL. */
static const struct diff_row *first_with(const struct diff *diff, enum rank rank, int effect)
{
	const struct diff_row *first = NULL;

	for (const struct diff_row *row = diff->rows; row < diff->rows + diff->nr_rows; row++) {
		if (row->direction.rank == rank && row->effect == effect &&
		    (!first || row->direction.order < first->direction.order))
			first = row;
	}
	return first;
}

static void tell_change(struct diff *diff, const char *before, const struct diff_row *row)
{
	const double a = row->values[SIDE_A].number, b = row->values[SIDE_B].number;
	const double factor = fmax(a / b, b / a);

	text_append(diff->reason, sizeof(diff->reason), "%s%s %s from %s to %s", before, row->name,
		    has_risen(row) ? "rose" : "fell", diff_quantity(row, a).text,
		    diff_quantity(row, b).text);
	if (row->is_time && factor >= LARGE_FACTOR)
		text_append(diff->reason, sizeof(diff->reason), ", which is %s times as %s",
			    quantity(factor, "ratio").text, has_risen(row) ? "slow" : "fast");
	if (is_null(row->exceeds))
		text_append(diff->reason, sizeof(diff->reason), " (its noise is unknown)");
}

/* Returns false if no metric of @rank changed. */
static bool decide_by(struct diff *diff, enum rank rank)
{
	const struct diff_row *better = first_with(diff, rank, 1);
	const struct diff_row *worse = first_with(diff, rank, -1);
	const struct diff_row *cost = first_with(diff, RANK_COST, better ? -1 : 1);

	if (!better && !worse)
		return false;
	tell_change(diff, "", better ?: worse);
	if (better && worse) {
		diff->verdict = VERDICT_MIXED;
		tell_change(diff, ", but ", worse);
		return true;
	}
	diff->verdict = better ? VERDICT_BETTER : VERDICT_WORSE;
	if (cost)
		tell_change(diff, ", though ", cost);
	return true;
}

/*
 * @compared: the rows that have a value on both sides
 * @judged:   those whose noise is known too
 * @changed:  those that exceed it
 */
struct row_counts {
	size_t compared, judged, changed;
};

/* Counts the rows of the ranks up to @last. */
static struct row_counts count_rows(const struct diff *diff, enum rank last)
{
	struct row_counts counts = { 0 };

	for (const struct diff_row *row = diff->rows; row < diff->rows + diff->nr_rows; row++) {
		if (row->direction.rank > last)
			continue;
		counts.compared += !is_null(row->values[SIDE_A]) && !is_null(row->values[SIDE_B]);
		counts.judged += !is_null(row->exceeds) || is_plain_without_noise(row);
		counts.changed += has_changed(row);
	}
	return counts;
}

/* With no estimate of the noise, all that can be said is where to look among the ranks up to @last. */
static void tell_largest_change(struct diff *diff, enum rank last)
{
	const struct diff_row *largest = NULL;

	for (const struct diff_row *row = diff->rows; row < diff->rows + diff->nr_rows; row++) {
		if (row->direction.rank <= last && evidence_is_enough(&row->evidence) &&
		    !is_null(row->change) &&
		    (!largest || fabs(row->change.number) > fabs(largest->change.number)))
			largest = row;
	}
	if (largest)
		text_append(diff->reason, sizeof(diff->reason),
			    "the largest change is %+.1f %% in %s, but the noise is unknown",
			    largest->change.number, largest->name);
	else
		text_copy(diff->reason, sizeof(diff->reason),
			  "too little was counted, or too briefly, to tell a change from noise");
}

/* Returns whether a large change is lost in a larger noise, in a row that could decide. */
static bool tell_drowned_change(struct diff *diff, bool only_of_pace)
{
	const struct diff_row *first = NULL;

	for (const struct diff_row *row = diff->rows; row < diff->rows + diff->nr_rows; row++) {
		if (row->direction.rank <= RANK_COST &&
		    (row->direction.sets_pace || !only_of_pace) && row->exceeds.number == 0 &&
		    fabs(row->change.number) > MAX_QUIET_PCT &&
		    (!first || row->direction.order < first->direction.order))
			first = row;
	}
	if (first)
		text_append(
			diff->reason, sizeof(diff->reason),
			"%s changed by %+.1f %%, but its noise is %.1f %%; record the same work, or more runs",
			first->name, first->change.number, first->noise.number);
	return first;
}

static double late_share(const struct side *side)
{
	return side->late.late_share / side->late.runs;
}

/* A freeze saves energy and traffic. If it may be chance, it must still not pass for a gain. */
static bool tell_lone_freeze(struct diff *diff)
{
	const struct side *a = &diff->sides[SIDE_A], *b = &diff->sides[SIDE_B];

	if (fabs(late_share(b) - late_share(a)) <= MAX_QUIET_LATE_SHARE ||
	    (a->late.hitches && b->late.hitches && !first_with(diff, RANK_COST, 1) &&
	     !first_with(diff, RANK_COST, -1)))
		return false;
	text_append(
		diff->reason, sizeof(diff->reason),
		"hitch_rate %s from %.1f to %.1f ms/s, but so few hitches may be chance; record more runs",
		late_share(b) > late_share(a) ? "rose" : "fell", 1000 * late_share(a),
		1000 * late_share(b));
	return true;
}

/*
 * With no outcome, a shorter run may be the same work done faster, or less of it. A rate then decides
 * only if its total goes the same way, as it is right in both cases.
 */
static bool tell_unlike_lengths(struct diff *diff)
{
	const double longer = side_length_ns(&diff->sides[SIDE_B]) /
			      side_length_ns(&diff->sides[SIDE_A]);

	if (!diff_lengths_differ(diff))
		return false;
	for (const struct diff_row *row = diff->rows; row < diff->rows + diff->nr_rows; row++) {
		const double total = longer * row->values[SIDE_B].number -
				     row->values[SIDE_A].number;

		if (!row->effect || !row->direction.follows_pace ||
		    (has_risen(row) ? total : -total) >
			    row->values[SIDE_A].number *
				    (is_null(row->noise) ? PLAIN_PCT : row->noise.number) / 100)
			continue;
		tell_change(diff, "", row);
		text_append(
			diff->reason, sizeof(diff->reason),
			", but B ran %s times as long; compare the same work with --region, or trim with --to",
			quantity(longer, "ratio").text);
		return true;
	}
	return false;
}

static void conclude(struct diff *diff, enum diff_verdict verdict, const char *reason)
{
	diff->verdict = verdict;
	text_copy(diff->reason, sizeof(diff->reason), reason);
}

void diff_find_verdict(struct diff *diff)
{
	struct row_counts outcomes, deciding, all;

	find_effects(diff);
	outcomes = count_rows(diff, RANK_OUTCOME);
	deciding = count_rows(diff, RANK_COST);
	all = count_rows(diff, RANK_NONE);
	/* Costs must not decide in the place of outcomes that may well have changed. */
	if (outcomes.compared && !outcomes.judged) {
		tell_largest_change(diff, RANK_OUTCOME);
		return;
	}
	if (decide_by(diff, RANK_OUTCOME) || tell_drowned_change(diff, true) ||
	    tell_lone_freeze(diff) || (!outcomes.compared && tell_unlike_lengths(diff)) ||
	    decide_by(diff, RANK_COST) || tell_drowned_change(diff, false))
		return;
	if (deciding.judged && all.changed)
		conclude(diff, VERDICT_SAME,
			 "no outcome and no cost changed by more than the noise");
	else if (deciding.compared && !deciding.judged)
		tell_largest_change(diff, RANK_COST);
	else if (all.changed && decide_by(diff, RANK_DETAIL))
		return;
	else if (all.changed)
		conclude(diff, VERDICT_UNKNOWN,
			 "what changed is neither better nor worse in itself");
	else if (all.judged)
		conclude(diff, VERDICT_SAME, "nothing changed by more than the noise");
	else if (all.compared)
		tell_largest_change(diff, RANK_NONE);
	else
		conclude(diff, VERDICT_UNKNOWN, "no metric has a value in both A and B");
}
