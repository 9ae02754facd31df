// SPDX-License-Identifier: GPL-2.0
/*
 * The runs for people. The whole run has a table of its spread. In brief its phases share a second
 * one, with a column each, and with --full each has a table like the first.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "base/units.h"
#include "report/runs.h"
#include "report/text/figures.h"
#include "report/text/print.h"
#include "report/text/reasons.h"

#define NAME_WIDTH 24
#define CELL_WIDTH 14
#define COLUMN_WIDTH 20
#define COLUMNS_A_TABLE 4

static enum phase_form form_of(const struct runs *runs, size_t index, const struct report *report)
{
	if (report->summary.region)
		return index + 1 == runs->nr_phases ? PHASE_AS_TABLE : PHASE_HIDDEN;
	if (!index || report->full)
		return PHASE_AS_TABLE;
	return runs->count > 1 && index <= FEW_REGION_TEXTS ? PHASE_AS_COLUMN : PHASE_HIDDEN;
}

/* Both were made from one selection, so the summary's figures are those that follow the time. */
void runs_choose_shown(struct runs *runs, const struct report *report)
{
	for (size_t i = 0; i < runs->nr_phases; i++) {
		struct run_phase *phase = &runs->phases[i];

		phase->form = form_of(runs, i, report);
		phase->figures->is_shown = true;
		for (size_t j = 1; j < runs->nr_figures; j++) {
			const struct figure *figure = &report->summary.figures[j - 1];

			phase->figures[j].is_shown = figure_matters(report, figure,
								    i ? IN_PHASES : IN_SUMMARY);
			phase->figures[j].is_of_whole_run = !figure_is_mean(&report->summary,
									    figure);
		}
	}
}

static bool has_row(const struct run_figure *figure)
{
	return figure->is_shown && !isnan(figure->mean);
}

static struct short_text cell_of(double value, const char *unit)
{
	return isnan(value) ? (struct short_text){ "-" } : quantity(value, unit);
}

static struct short_text times_of(const struct runs *runs, const struct run_phase *phase)
{
	uint64_t least = UINT64_MAX, most = 0;
	struct short_text times = { "" };

	for (size_t i = 0; i < runs->count; i++) {
		least = MIN(least, phase->extents[i].count);
		most = MAX(most, phase->extents[i].count);
	}
	text_append(times.text, sizeof(times.text), "%" PRIu64, least);
	if (most > least)
		text_append(times.text, sizeof(times.text), " to %" PRIu64, most);
	return times;
}

/* A long unit, such as cycles/pixel, widens its table. */
static int cell_width(const struct runs *runs, const struct run_phase *phase)
{
	int width = CELL_WIDTH;

	for (size_t i = 0; i < runs->nr_figures; i++) {
		if (has_row(&phase->figures[i]))
			width = MAX(width,
				    (int)(strlen("0.000 ") + strlen(phase->figures[i].unit)));
	}
	return width;
}

static void print_row(FILE *out, const struct runs *runs, const struct run_figure *figure,
		      int width)
{
	const char *unit = figure->unit;

	fprintf(out, "%-*s %*s", NAME_WIDTH, figure->name, width, cell_of(figure->mean, unit).text);
	if (runs->count > 1)
		fprintf(out, " %*s %*s %*s", width, cell_of(figure->deviation, unit).text, width,
			cell_of(figure->least, unit).text, width, cell_of(figure->most, unit).text);
	if (runs->baseline_ns)
		fprintf(out, " %*s %*s", width, cell_of(figure->baseline, unit).text, width,
			cell_of(figure->net, unit).text);
	if (figure->count && figure->count < runs->count)
		fprintf(out, "  (of %zu runs)", figure->count);
	fputc('\n', out);
}

/* Those that lack the same thing for the same reason share a line. */
static void print_lacks(FILE *out, const struct runs *runs, const struct run_phase *phase)
{
	struct reasons reasons = { 0 };

	for (size_t i = 0; i < runs->nr_figures; i++) {
		const struct run_figure *figure = &phase->figures[i];

		if (figure->is_shown && *figure->why)
			reasons_add(&reasons,
				    isnan(figure->mean) ? "no value for " : "no spread for ",
				    figure->why, figure->name);
	}
	for (size_t i = 0; i < reasons.count; i++) {
		char *text = xasprintf("%s: %s", reasons.list[i].names, reasons.list[i].why);

		print_wrapped(out, 0, reasons.list[i].lack, text);
		free(text);
	}
	reasons_free(&reasons);
}

/* The rates come first. The mean of a total is that of a run, and so it stands apart. */
static void print_rows(FILE *out, const struct runs *runs, const struct run_phase *phase, int width)
{
	bool is_first = true;

	for (size_t i = 0; i < runs->nr_figures; i++) {
		if (has_row(&phase->figures[i]) && !phase->figures[i].is_of_whole_run)
			print_row(out, runs, &phase->figures[i], width);
	}
	for (size_t i = 0; i < runs->nr_figures; i++) {
		if (!has_row(&phase->figures[i]) || !phase->figures[i].is_of_whole_run)
			continue;
		if (is_first)
			fputs("overall in a run:\n", out);
		is_first = false;
		print_row(out, runs, &phase->figures[i], width);
	}
}

static void print_table(FILE *out, const struct runs *runs, const struct run_phase *phase)
{
	const int width = cell_width(runs, phase);
	char title[NAME_WIDTH + 1];

	fputc('\n', out);
	if (phase != runs->phases) {
		fputs("region ", out);
		print_untrusted(out, 0, phase->name.text);
		fprintf(out, ", of which a run has %s\n", times_of(runs, phase).text);
	}
	snprintf(title, sizeof(title), "%zu run%s", runs->count, runs->count == 1 ? "" : "s");
	fprintf(out, "%-*s %*s", NAME_WIDTH, title, width, "mean");
	if (runs->count > 1)
		fprintf(out, " %*s %*s %*s", width, "std. deviation", width, "least", width,
			"most");
	if (runs->baseline_ns)
		fprintf(out, " %*s %*s", width, "idle", width, "less idle");
	fputc('\n', out);
	print_rows(out, runs, phase, width);
	print_lacks(out, runs, phase);
}

static struct short_text spread_of(const struct run_figure *figure)
{
	struct short_text cell = cell_of(figure->mean, figure->unit);
	const double percent = 100 * figure->deviation / fabs(figure->mean);

	if (isfinite(percent))
		text_append(cell.text, sizeof(cell.text), " +- %.1f%%", percent);
	return cell;
}

static int column_width(const struct run_phase *phase)
{
	return MAX(text_columns(phase->name.text), COLUMN_WIDTH);
}

static void print_across(FILE *out, const struct run_phase *phases, size_t count, size_t index)
{
	bool any = false;

	for (size_t i = 0; i < count; i++)
		any |= has_row(&phases[i].figures[index]);
	if (!any)
		return;
	fprintf(out, "%-*s", NAME_WIDTH, phases->figures[index].name);
	for (size_t i = 0; i < count; i++)
		fprintf(out, " %*s", column_width(&phases[i]),
			spread_of(&phases[i].figures[index]).text);
	fputc('\n', out);
}

static void print_columns(FILE *out, const struct runs *runs, const struct run_phase *phases,
			  size_t count)
{
	fprintf(out, "\n%-*s", NAME_WIDTH, "a run +- std. deviation");
	for (const struct run_phase *phase = phases; phase < phases + count; phase++) {
		fprintf(out, " %*s", column_width(phase) - text_columns(phase->name.text), "");
		print_untrusted(out, 0, phase->name.text);
	}
	fprintf(out, "\n%-*s", NAME_WIDTH, "times");
	for (const struct run_phase *phase = phases; phase < phases + count; phase++)
		fprintf(out, " %*s", column_width(phase), times_of(runs, phase).text);
	fputc('\n', out);
	for (size_t i = 0; i < runs->nr_figures; i++)
		print_across(out, phases, count, i);
}

/* The phases that are columns follow one another, from the second on. */
void print_runs(FILE *out, const struct runs *runs)
{
	size_t columns = 0;

	for (size_t i = 0; i < runs->nr_phases; i++) {
		if (runs->phases[i].form == PHASE_AS_TABLE)
			print_table(out, runs, &runs->phases[i]);
		columns += runs->phases[i].form == PHASE_AS_COLUMN;
	}
	for (size_t done = 0; done < columns; done += COLUMNS_A_TABLE)
		print_columns(out, runs, runs->phases + 1 + done,
			      MIN(columns - done, (size_t)COLUMNS_A_TABLE));
	if (columns && columns + 1 < runs->nr_phases)
		fprintf(out, "and %zu more phases\n", runs->nr_phases - columns - 1);
}
