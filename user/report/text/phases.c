// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "report/text/figures.h"
#include "report/text/phases.h"
#include "report/text/print.h"
#include "report/text/reasons.h"

#define TABLE_COLUMNS FEW_REGION_TEXTS
#define LEAST_WIDTH 11
#define SHOWN_MARKS 4
#define BRIEF_TITLE_BYTES 32

/* @values has one for each figure, and @counted_pct too, or else 100. */
struct column {
	const struct region_group *phase;
	struct mark_text title;
	int width;
	struct value *values;
	double *counted_pct;
};

struct phase_table {
	const struct report *report;
	int name_width;
	size_t count;
	struct column columns[TABLE_COLUMNS];
};

static struct short_text cell_of(const struct column *column, const struct figure *figure,
				 size_t index)
{
	struct short_text cell = { "-" };

	if (is_null(column->values[index]))
		return cell;
	cell = quantity(column->values[index].number, figure->unit);
	if (column->counted_pct[index] < 100)
		text_append(cell.text, sizeof(cell.text), " (%g%% counted)",
			    column->counted_pct[index]);
	return cell;
}

static bool has_row(const struct phase_table *table, size_t index)
{
	const struct figure *figure = &table->report->summary.figures[index];

	for (size_t i = 0; i < table->count; i++) {
		if (!is_null(table->columns[i].values[index]))
			return figure_matters(table->report, figure, IN_PHASES);
	}
	return false;
}

static struct mark_text title_of(const struct region_group *phase, bool is_full)
{
	struct mark_text title = { "" };
	size_t length = strlen(phase->text);
	const bool is_cut = !is_full && length > BRIEF_TITLE_BYTES;

	if (is_cut)
		length = BRIEF_TITLE_BYTES;
	while (length && is_utf8_tail(phase->text[length]))
		length--;
	text_append(title.text, sizeof(title.text), "%.*s%s", (int)length, phase->text,
		    is_cut ? "..." : "");
	return title;
}

static void add_column(struct phase_table *table, const struct region_group *phase)
{
	const struct summary *summary = &table->report->summary;
	const struct value *values = evaluator_run_for(summary->evaluator, &phase->sum, FOR_REGION);
	const struct mark_text title = title_of(phase, table->report->full);
	struct column *column = &table->columns[table->count++];

	*column = (struct column){ phase, title, MAX(text_columns(title.text), LEAST_WIDTH),
				   xcalloc(summary->nr_figures + 1, sizeof(*column->values)),
				   xcalloc(summary->nr_figures + 1, sizeof(double)) };
	for (size_t i = 0; i < summary->nr_figures; i++) {
		const struct figure *figure = &summary->figures[i];
		const struct evidence *evidence = evaluator_evidence(summary->evaluator,
								     figure->index);

		column->values[i] = phase->count ? values[figure->index] : null_value(NULL);
		if (figure_is_amount(figure))
			column->values[i].number /= (double)phase->count;
		column->counted_pct[i] = evidence_is_partial(evidence) ?
						 evidence_counted_pct(evidence) :
						 100;
		if (!figure_matters(table->report, figure, IN_PHASES))
			continue;
		column->width = MAX(column->width, (int)strlen(cell_of(column, figure, i).text));
		table->name_width = MAX(table->name_width,
					(int)(strlen(figure->name) + strlen(" each")));
	}
}

static struct short_text count_of(const struct region_group *phase)
{
	return quantity((double)phase->count, "");
}

static struct short_text unmatched_of(const struct region_group *phase)
{
	return quantity((double)phase->unmatched, "");
}

static struct short_text time_in_all(const struct region_group *phase)
{
	return duration(phase->total_ns);
}

static struct short_text time_each(const struct region_group *phase)
{
	return phase->count ? duration(phase->total_ns / phase->count) : (struct short_text){ "-" };
}

static void print_facts(const struct phase_table *table, const char *name,
			struct short_text (*fact)(const struct region_group *phase))
{
	FILE *out = table->report->out;

	fprintf(out, "%-*s", table->name_width, name);
	for (size_t i = 0; i < table->count; i++)
		fprintf(out, "  %*s", table->columns[i].width, fact(table->columns[i].phase).text);
	fputc('\n', out);
}

/* Returns whether any phase repeats. */
static bool print_head(const struct phase_table *table)
{
	FILE *out = table->report->out;
	bool repeats = false, has_unmatched = false;

	fprintf(out, "\n%-*s", table->name_width, "region");
	for (const struct column *column = table->columns; column < table->columns + table->count;
	     column++) {
		fprintf(out, "  %*s", column->width - text_columns(column->title.text), "");
		print_untrusted(out, 0, column->title.text);
		repeats |= column->phase->count > 1;
		has_unmatched |= column->phase->unmatched > 0;
	}
	fputc('\n', out);
	if (repeats || has_unmatched)
		print_facts(table, "times", count_of);
	if (has_unmatched)
		print_facts(table, "no begin or end", unmatched_of);
	print_facts(table, repeats ? "time in all" : "time", time_in_all);
	if (repeats)
		print_facts(table, "time each", time_each);
	return repeats;
}

/* Why a figure has no value in some phase, though it has one over the whole span; or NULL. */
static const char *why_null(const struct phase_table *table, size_t index)
{
	const struct figure *figure = &table->report->summary.figures[index];

	if (is_null(figure->value) || !figure_matters(table->report, figure, IN_PHASES))
		return NULL;
	for (size_t i = 0; i < table->count; i++) {
		const struct value value = table->columns[i].values[index];

		if (is_null(value) && value.why)
			return value.why;
	}
	return NULL;
}

/* It also empties the table. */
static void print_table(struct phase_table *table)
{
	const struct summary *summary = &table->report->summary;
	const bool repeats = print_head(table);
	struct reasons reasons = { 0 };
	FILE *out = table->report->out;

	for (size_t i = 0; i < summary->nr_figures; i++) {
		const struct figure *figure = &summary->figures[i];

		reasons_add(&reasons, "no value", why_null(table, i), figure->name);
		if (!has_row(table, i))
			continue;
		fprintf(out, "%s%-*s", figure->name, table->name_width - (int)strlen(figure->name),
			repeats && figure_is_amount(figure) ? " each" : "");
		for (size_t j = 0; j < table->count; j++)
			fprintf(out, "  %*s", table->columns[j].width,
				cell_of(&table->columns[j], figure, i).text);
		fputc('\n', out);
	}
	reasons_print(out, &reasons);
	reasons_free(&reasons);
	while (table->count) {
		free(table->columns[--table->count].values);
		free(table->columns[table->count].counted_pct);
	}
}

static bool is_among_longest(const struct region_groups *phases, size_t index)
{
	size_t longer = 0;

	for (size_t i = 0; i < phases->count; i++)
		longer += phases->list[i].total_ns > phases->list[index].total_ns ||
			  (phases->list[i].total_ns == phases->list[index].total_ns && i < index);
	return longer < TABLE_COLUMNS;
}

int print_phases(struct report *report)
{
	const struct region_groups *phases = &report->regions;
	struct phase_table table = { report, .name_width = (int)strlen("no begin or end") };
	uint64_t left_out;

	if (region_groups_read_phases(&report->regions, report->summary.capture,
				      &report->summary.whole))
		return -1;
	left_out = phases->left_out;
	for (size_t i = 0; i < phases->count; i++) {
		/* The table of runs has said the same. */
		if (report->runs && text_in_list(RUN_REGION "," IDLE_REGION, phases->list[i].text))
			continue;
		if (report->full || is_among_longest(phases, i))
			add_column(&table, &phases->list[i]);
		else
			left_out += phases->list[i].count;
		if (table.count == TABLE_COLUMNS)
			print_table(&table);
	}
	if (table.count)
		print_table(&table);
	if (left_out)
		fprintf(report->out, "and %" PRIu64 " other regions; --by region has them all\n",
			left_out);
	return 0;
}

/* In brief, the table of phases speaks for the begins and ends. */
void print_marks(struct report *report)
{
	const struct mark *mark = &report->mark;
	uint64_t count = 0;

	while (report_next_mark(report)) {
		if (!report->full && mark->kind != MARK_INSTANT)
			continue;
		if (++count > SHOWN_MARKS && !report->full)
			continue;
		if (count == 1)
			fputs("\nmarks\n", report->out);
		if (mark->lost)
			fprintf(report->out, "  (%" PRIu64 " lost)\n", mark->lost);
		fprintf(report->out, "%10.4f s  %-6s", report_seconds(report, mark->time_ns),
			mark->kind == MARK_INSTANT ? "" : mark_kind_name(mark->kind));
		print_untrusted(report->out, 0, mark->text);
		fputc('\n', report->out);
	}
	if (count > SHOWN_MARKS && !report->full)
		fprintf(report->out, "  and %" PRIu64 " more\n", count - SHOWN_MARKS);
}
