// SPDX-License-Identifier: GPL-2.0
/* One row for each window, or one for the whole span. A null is an empty field. */
#include "base/error.h"
#include "base/units.h"
#include "report/report.h"

static void csv_begin(struct report *report)
{
	/* The columns are fixed, so the label has no place among them. */
	if (report->summary.capture->description.emulated)
		notice("these counts are emulated; they do not come from real hardware");
	fputs("start_s,end_s", report->out);
	for (size_t i = 0; i < report->summary.nr_figures; i++)
		fprintf(report->out, ",%s", report->summary.figures[i].name);
	fputc('\n', report->out);
}

static void csv_window(struct report *report, const struct window *window)
{
	fprintf(report->out, "%.15g,%.15g", seconds(window->start_ns), seconds(window->end_ns));
	for (size_t i = 0; i < report->summary.nr_figures; i++) {
		struct value value = report->summary.figures[i].value;

		fputc(',', report->out);
		if (!is_null(value))
			fprintf(report->out, "%.15g", value.number);
	}
	fputc('\n', report->out);
}

static int csv_end(struct report *report)
{
	if (!report->series)
		csv_window(report, &report->summary.whole);
	return 0;
}

const struct report_format csv_format = { "csv", csv_begin, csv_window, csv_end };
