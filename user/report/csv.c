// SPDX-License-Identifier: GPL-2.0
/* One row for each row of the series, or one for the whole span. A null is an empty field. */
#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"
#include "report/csv.h"
#include "report/report.h"
#include "report/text/provenance.h"

static void csv_begin(struct report *report)
{
	notice_if_emulated(&report->summary.capture->description);
	fputs(report->rows == ROWS_OF_REGIONS ? "start_s,end_s,region,duration_s" : "start_s,end_s",
	      report->out);
	for (size_t i = 0; i < report->summary.nr_figures; i++)
		csv_print_heading(report->out, report->summary.figures[i].name);
	if (report->rows == ROWS_OF_FRAMES)
		fputs(",late,cause,cpu_cause,rules", report->out);
	fputs(report->csv_marks ? ",mark_kind,mark\n" : "\n", report->out);
	if (report->csv_marks)
		report_next_mark(report);
}

/* A spreadsheet runs a formula even in quotes, but takes what follows an apostrophe for text. */
static void print_text(FILE *out, const char *text)
{
	char *safe = text_for_terminal(text);
	const char first = safe[strspn(safe, " ")];

	fputs(first && strchr("=+-@'", first) ? "\"'" : "\"", out);
	for (const char *at = safe; *at; at++) {
		if (*at == '"')
			fputc('"', out);
		fputc(*at, out);
	}
	fputc('"', out);
	free(safe);
}

void csv_print_heading(FILE *out, const char *name)
{
	fputc(',', out);
	if (isalnum((unsigned char)*name) && !strpbrk(name, ",;\""))
		fputs(name, out);
	else
		print_text(out, name);
}

static void print_marks_before(struct report *report, uint64_t ns)
{
	static const size_t labels[] = { [ROWS_OF_FRAMES] = 4, [ROWS_OF_REGIONS] = 2 };
	const struct mark *mark = &report->mark;

	for (; report->mark_found > 0 && mark->time_ns < ns; report_next_mark(report)) {
		const struct short_text time = report_time(report, mark->time_ns);

		fprintf(report->out, "%s,%s", time.text, time.text);
		for (size_t i = 0; i < report->summary.nr_figures + labels[report->rows]; i++)
			fputc(',', report->out);
		fprintf(report->out, ",%s,", mark_kind_name(mark->kind));
		print_text(report->out, mark->text);
		fputc('\n', report->out);
	}
}

static void print_causes(FILE *out, const struct row *row)
{
	const struct late_frame *frame = row->frame;

	fprintf(out, ",%s,%s,%s,", row->late ?: "", frame->cause ?: "", frame->cpu_cause ?: "");
	for (size_t i = 0; i < frame->nr_rules; i++)
		fprintf(out, "%s%s", i ? " " : "", frame->rules[i]->id);
}

/* Rows are in the order of their ends. */
static void csv_row(struct report *report, const struct row *row)
{
	const struct short_text start = report_time(report, row->start_ns);

	print_marks_before(report, row->end_ns);
	fprintf(report->out, "%s,%s", start.text, report_time(report, row->end_ns).text);
	if (row->region) {
		fputc(',', report->out);
		print_text(report->out, row->region);
		fprintf(report->out, ",%.15g", seconds(row->end_ns - row->start_ns));
	}
	for (size_t i = 0; i < report->summary.nr_figures; i++) {
		struct value value = report->summary.figures[i].value;

		fputc(',', report->out);
		if (!is_null(value))
			fprintf(report->out, "%.15g", value.number);
	}
	if (row->frame)
		print_causes(report->out, row);
	fputs(report->csv_marks ? ",,\n" : "\n", report->out);
}

static int csv_end(struct report *report)
{
	const struct window *whole = &report->summary.whole;

	if (!report->series)
		csv_row(report,
			&(struct row){ .start_ns = whole->start_ns, .end_ns = whole->end_ns });
	print_marks_before(report, UINT64_MAX);
	return 0;
}

const struct report_format csv_format = {
	.name = "csv",
	.extensions = "csv",
	.begin = csv_begin,
	.row = csv_row,
	.end = csv_end,
	.warns_of_gaps = true,
};
