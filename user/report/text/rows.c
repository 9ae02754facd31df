// SPDX-License-Identifier: GPL-2.0
#include "report/text/figures.h"
#include "report/text/print.h"
#include "report/text/rows.h"

#define TIME_WIDTH 9
#define CLOCK_TIME_WIDTH 15

static int column_width(const struct figure *figure)
{
	return MAX((int)strlen(figure->name), (int)strlen(figure->unit) + 7);
}

static int time_width(const struct report *report)
{
	return report->time_base == TIME_BASE_RELATIVE ? TIME_WIDTH : CLOCK_TIME_WIDTH;
}

void print_row_heading(struct report *report)
{
	static const enum figure_place places[] = { [ROWS_OF_WINDOWS] = IN_SUMMARY,
						    [ROWS_OF_FRAMES] = IN_FRAME_ROWS,
						    [ROWS_OF_REGIONS] = IN_PHASES };
	static const char *const last[] = { [ROWS_OF_WINDOWS] = "",
					    [ROWS_OF_FRAMES] = "  late",
					    [ROWS_OF_REGIONS] = "      time  region" };

	fprintf(report->out, "\n%*s %*s", time_width(report), "start_s", time_width(report),
		"end_s");
	for (size_t i = 0; i < report->summary.nr_figures; i++) {
		struct figure *figure = &report->summary.figures[i];

		figure->is_column = figure_matters(report, figure, places[report->rows]);
		if (figure->is_column)
			fprintf(report->out, " %*s", column_width(figure), figure->name);
	}
	fprintf(report->out, "%s\n", last[report->rows]);
}

static void print_cell(FILE *out, const struct figure *figure)
{
	char text[sizeof(struct short_text) + 1] = "-";

	if (!is_null(figure->value))
		snprintf(text, sizeof(text), "%s%s", figure->is_shared ? "~" : "",
			 quantity(figure->value.number, figure->unit).text);
	fprintf(out, " %*s", column_width(figure), text);
}

void print_series_row(struct report *report, const struct row *row)
{
	FILE *out = report->out;

	fprintf(out, "%*.4f", time_width(report), report_seconds(report, row->start_ns));
	fprintf(out, " %*.4f", time_width(report), report_seconds(report, row->end_ns));
	for (size_t i = 0; i < report->summary.nr_figures; i++) {
		if (report->summary.figures[i].is_column)
			print_cell(out, &report->summary.figures[i]);
	}
	if (row->region) {
		fprintf(out, " %*s  ", TIME_WIDTH, duration(row->end_ns - row->start_ns).text);
		print_untrusted(out, 0, row->region);
	}
	if (row->late)
		fprintf(out, "  %s", row->late);
	if (row->frame && row->frame->cause)
		fprintf(out, ": %s", row->frame->cause);
	if (row->frame && row->frame->cpu_cause)
		fprintf(out, ", %s", row->frame->cpu_cause);
	fputc('\n', out);
}
