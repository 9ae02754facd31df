/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The report of `soctap report` and `stat`. report_write() runs the summary and the diagnosis in
 * one pass over the capture, and calls the chosen format as it goes, so a series of any length
 * streams.
 */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <stdio.h>

#include "analysis/budget.h"
#include "analysis/diagnosis.h"
#include "analysis/runs.h"
#include "analysis/timing.h"
#include "base/units.h"
#include "capture/timeline.h"
#include "metrics/region_groups.h"
#include "metrics/summary.h"
#include "report/rows.h"

/*
 * @input:     the name of what was read, for the formats that show it
 * @budgets:   NULL for none
 * @series:    it has @rows, as --every or --by was given
 * @is_chosen: the user named the metrics
 * @full:      text has every table
 * @csv_marks: CSV has a row for each mark
 * report_write() sets the members from @format on.
 */
struct report {
	FILE *out;
	const char *input;
	struct summary summary;
	struct diagnosis diagnosis;
	struct timing launches;
	struct budgets *budgets;
	enum time_base time_base;
	const struct runs *runs; /* of soctap stat, or NULL */
	bool series;
	enum row_kind rows;
	bool is_chosen, full;
	bool csv_marks;
	const struct report_format *format;
	uint64_t nr_rows;
	bool has_shared;
	uint64_t lost_marks;
	struct timeline timeline;
	struct region_groups regions;
	struct chunk_cursor mark_cursor;
	struct mark mark;
	int mark_found; /* what marks_next() last returned */
};

/*
 * A format gets @begin, then @row for each row of a series, then @end. Only @end is required.
 *
 * @extensions:    the file extensions that choose it, separated by commas; or NULL
 * @warns_of_gaps: it has no room to say what was not counted, so that goes to standard error
 * @is_timeline:   it shows metrics over time, and so by default the GPU's clock too
 */
struct report_format {
	const char *name;
	void (*begin)(struct report *report);
	void (*row)(struct report *report, const struct row *row);
	int (*end)(struct report *report);
	const char *extensions;
	bool warns_of_gaps;
	bool is_timeline;
	bool is_binary;
};

extern const struct report_format text_format, json_format, csv_format, html_format, svg_format,
	perfetto_format;

const struct report_format *report_format_by_name(const char *name);
/*
 * Chooses the format by the extension of @path, which may be NULL; the default is text. Returns
 * NULL if the extension promises a format that a report does not have.
 */
const struct report_format *report_format_by_path(const char *path);
/* Adds to the default metrics what @format and @rows call for. */
void report_select_more(struct selection *selection, const struct description *description,
			const struct report_format *format, enum row_kind rows);
/* Fails if @format cannot show such @rows, or such a span. */
int report_check_format(const struct report_format *format, enum row_kind rows, const char *region);
/* Runs the summary and the diagnosis, and prints them. budgets_conclude() comes next. */
int report_write(struct report *report, const struct report_format *format);

/* Fills in @report->regions. A format that shows regions calls it from its @end. */
int report_read_regions(struct report *report, bool by_phase);
/* A time from the capture's start, as seconds on the report's time base, with all its digits. */
struct short_text report_time(struct report *report, uint64_t ns);
/* The same as a number, which is too coarse for the nanoseconds of Unix time. */
double report_seconds(struct report *report, uint64_t ns);

/*
 * Puts the span's next mark in @report->mark, with its time from the capture's start. Returns false
 * at the end, and also if reading fails, which then fails the report.
 */
bool report_next_mark(struct report *report);

#endif
