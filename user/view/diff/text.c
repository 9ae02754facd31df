// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/diff_verdict.h"
#include "base/alloc.h"
#include "base/text.h"
#include "base/units.h"
#include "report/text/print.h"
#include "report/text/provenance.h"
#include "report/text/reasons.h"
#include "view/diff/diff.h"

#define VALUE_WIDTH 17
#define PERCENT_WIDTH 9
#define NAMES_SIZE 16384
#define BRIEF_ROWS 12

/* The rows that are printed, in their order. */
struct shown_rows {
	size_t count;
	const struct diff_row **list;
};

/* A cause goes without saying if its symptom came or went too. */
static void print_findings(FILE *out, const char *label, const struct side_findings *side,
			   const struct side_findings *other)
{
	char names[NAMES_SIZE] = "";

	for (size_t i = 0; i < side->count; i++) {
		const struct side_finding *finding = &side->list[i];
		const struct side_finding *symptom =
			finding->parent ? side_findings_find(side, finding->parent) : NULL;

		if (finding_is_only_in(finding, side, other) &&
		    !(symptom && finding_is_only_in(symptom, side, other)))
			text_append_item(names, sizeof(names), finding->id);
	}
	if (*names)
		print_wrapped(out, 0, label, names);
}

static void print_verdict(FILE *out, const struct diff *diff)
{
	const struct side_findings *a = &diff->sides[SIDE_A].findings;
	const struct side_findings *b = &diff->sides[SIDE_B].findings;
	const struct description *emulated = diff_find_emulated(diff);

	if (emulated)
		print_if_emulated(out, emulated);
	fprintf(out, "%s: ", diff_verdict_name(diff->verdict));
	print_untrusted(out, 0, diff->reason);
	fputc('\n', out);
	print_findings(out, "findings that came: ", b, a);
	print_findings(out, "findings that went: ", a, b);
}

static const char *plural(uint64_t count, const char *ending)
{
	return count == 1 ? "" : ending;
}

static void print_run(FILE *out, const struct run *run, const char *region)
{
	const struct run_time *time = &run->time;

	fprintf(out, "%-2s ", run->label);
	print_untrusted(out, 0, run->name);
	fputs(": ", out);
	if (region) {
		fprintf(out, "%" PRIu64 " region%s '", time->count, plural(time->count, "s"));
		print_untrusted(out, 0, region);
		fputs("', ", out);
	} else if (time->count) {
		fprintf(out, "%" PRIu64 " launch%s of ", time->count, plural(time->count, "es"));
		print_untrusted(out, 0, run->capture->description.launch.kernel);
		fprintf(out, ", spread %.1f %%%s", 100 * time->spread_ms / time->ms,
			run->samples ? ", " : "\n");
		if (!run->samples)
			return;
	}
	fprintf(out, "%s, %" PRIu64 " sample%s, %" PRIu64 " lost\n", duration(run->span_ns).text,
		run->samples, plural(run->samples, "s"), run->lost);
}

static void print_sides(FILE *out, const struct diff *diff)
{
	fputc('\n', out);
	for (const struct side *side = diff->sides; side < diff->sides + SIDES; side++) {
		for (size_t i = 0; i < side->nr_runs; i++)
			print_run(out, &side->runs[i], diff->request->region);
	}
	for (size_t i = 0; i < diff->nr_cautions; i++) {
		fputs("caution: ", out);
		print_untrusted(out, 0, diff->cautions[i]);
		fputc('\n', out);
	}
}

static int count_values(const struct diff_row *row)
{
	return !is_null(row->values[SIDE_A]) + !is_null(row->values[SIDE_B]);
}

/* The time comes first, then what changed, what did not or may not have, and what lacks a value. */
static int group_of(const struct diff_row *row)
{
	if (row->is_time)
		return 0;
	return row->exceeds.number == 1 ? 1 : 2 + SIDES - count_values(row);
}

static int weightier_first(const void *left, const void *right)
{
	const struct diff_row *a = *(const struct diff_row *const *)left;
	const struct diff_row *b = *(const struct diff_row *const *)right;

	if (group_of(a) != group_of(b))
		return group_of(a) - group_of(b);
	if (a->direction.rank != b->direction.rank)
		return a->direction.rank < b->direction.rank ? -1 : 1;
	if (a->direction.order != b->direction.order)
		return a->direction.order < b->direction.order ? -1 : 1;
	return a < b ? -1 : 1;
}

/* The caller frees the list. */
static struct shown_rows choose_rows(const struct diff *diff, enum diff_detail detail)
{
	struct shown_rows rows = { diff->nr_rows,
				   xcalloc(diff->nr_rows + 1, sizeof(struct diff_row *)) };

	for (size_t i = 0; i < diff->nr_rows; i++)
		rows.list[i] = &diff->rows[i];
	qsort(rows.list, rows.count, sizeof(struct diff_row *), weightier_first);
	while (detail == DIFF_BRIEF && rows.count &&
	       (rows.count > BRIEF_ROWS || !count_values(rows.list[rows.count - 1])))
		rows.count--;
	return rows;
}

static void print_percent(FILE *out, struct value value, bool with_sign)
{
	if (is_null(value))
		fprintf(out, " %*s", PERCENT_WIDTH, "-");
	else if (fabs(value.number) < 0.05)
		fprintf(out, " %*s", PERCENT_WIDTH, "0.0 %");
	else
		fprintf(out, with_sign ? " %+*.1f %%" : " %*.1f %%", PERCENT_WIDTH - 2,
			value.number);
}

static void print_row(FILE *out, int width, const struct diff_row *row)
{
	fprintf(out, "%-*s", width, row->name);
	for (int side = 0; side < SIDES; side++)
		fprintf(out, " %*s", VALUE_WIDTH,
			is_null(row->values[side]) ?
				"-" :
				diff_quantity(row, row->values[side].number).text);
	print_percent(out, row->change, true);
	print_percent(out, row->noise, false);
	if (row->exceeds.number == 1)
		fputs(row->values[SIDE_B].number > row->values[SIDE_A].number ? "  higher" :
										"  lower",
		      out);
	fputc('\n', out);
}

static void print_rows(FILE *out, const struct shown_rows *rows)
{
	int width = 0;

	for (size_t i = 0; i < rows->count && count_values(rows->list[i]); i++)
		width = MAX(width, (int)MAX(strlen(rows->list[i]->name), strlen("metric")));
	if (width)
		fprintf(out, "\n%-*s %*s %*s %*s %*s\n", width, "metric", VALUE_WIDTH, "A",
			VALUE_WIDTH, "B", PERCENT_WIDTH, "change", PERCENT_WIDTH, "noise");
	for (size_t i = 0; i < rows->count && count_values(rows->list[i]); i++)
		print_row(out, width, rows->list[i]);
}

static void print_tally(FILE *out, const struct diff *diff, const struct shown_rows *rows)
{
	size_t judged = 0, changed = 0, with_values = 0;
	bool has_totals = false;

	for (const struct diff_row *row = diff->rows; row < diff->rows + diff->nr_rows; row++) {
		judged += !row->is_time && !is_null(row->exceeds);
		changed += !row->is_time && row->exceeds.number == 1;
		with_values += count_values(row) > 0;
		has_totals |= row->is_total && count_values(row);
	}
	if (judged && !changed)
		fputs(rows->list[0]->is_time ? "\nNo other change exceeds the noise.\n" :
					       "\nNo change exceeds the noise.\n",
		      out);
	else if (judged)
		fprintf(out, "\n%zu of %zu metrics changed by more than the noise.\n", changed,
			judged);
	if (has_totals && diff->request->region)
		fputs("The time and the totals are those of the mean region.\n", out);
	if (with_values > rows->count)
		fprintf(out, "--full has %zu more.\n", with_values - rows->count);
}

/* Says what a row with no verdict lacks. */
static const char *lack_of(const struct diff_row *row)
{
	if (is_null(row->values[SIDE_A]))
		return is_null(row->values[SIDE_B]) ? "no value" : "no value in A";
	return is_null(row->values[SIDE_B]) ? "no value in B" : "noise unknown";
}

static void print_notes(FILE *out, const struct shown_rows *rows)
{
	struct reasons reasons = { 0 };

	for (size_t i = 0; i < rows->count; i++) {
		const struct diff_row *row = rows->list[i];

		if (is_null(row->exceeds))
			reasons_add(&reasons, lack_of(row), row->exceeds.why, row->name);
	}
	reasons_print(out, &reasons);
	reasons_free(&reasons);
}

void print_diff_text(FILE *out, const struct diff *diff, enum diff_detail detail)
{
	struct shown_rows rows = choose_rows(diff, detail);

	/* If there is nothing to compare, the reasons are the answer. */
	if (!rows.count)
		rows.count = diff->nr_rows;
	print_verdict(out, diff);
	print_sides(out, diff);
	print_rows(out, &rows);
	print_tally(out, diff, &rows);
	print_notes(out, &rows);
	free(rows.list);
}
