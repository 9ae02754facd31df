// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "metrics/offered.h"
#include "report/destination.h"
#include "report/report.h"
#include "report/text/window.h"

#define NAMES_SIZE 256

static const struct report_format *const formats[] = {
	&text_format, &json_format, &csv_format, &html_format, &svg_format, &perfetto_format,
};

const struct report_format *report_format_by_name(const char *name)
{
	char known[128] = "";

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!strcasecmp(formats[i]->name, name))
			return formats[i];
		text_append_item(known, sizeof(known), formats[i]->name);
	}
	error_set_usage("unknown format '%s'; choose from %s", name, known);
	return NULL;
}

const struct report_format *report_format_by_path(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (formats[i]->extensions && destination_is(path, formats[i]->extensions))
			return formats[i];
	}
	if (destination_refuse_format(path,
				      "this writes .html, .svg, .pftrace, .json, .csv or text"))
		return NULL;
	return &text_format;
}

static int check_output(FILE *out)
{
	return ferror(out) ? fail("cannot write the report: %s; make room, or write it elsewhere",
				  strerror(errno)) :
			     0;
}

void report_select_more(struct selection *selection, const struct description *description,
			const struct report_format *format, enum row_kind rows)
{
	/* Over time, the GPU's clock explains much of the rest. */
	if (format->is_timeline && offered_has_clock(description))
		selection_add(selection, catalog_find("gpu_clock", NULL)->name);
	if (rows != ROWS_OF_WINDOWS || format == &text_format)
		selection_add_bytes(selection, description);
}

int report_check_format(const struct report_format *format, enum row_kind rows, const char *region)
{
	if (format->is_timeline && rows != ROWS_OF_WINDOWS)
		return fail_usage("%s is a timeline, and has no rows; write text, CSV or JSON",
				  format->name);
	if (format->is_timeline && region)
		return fail_usage(
			"%s is a timeline of all regions; give --from and --to, not --region",
			format->name);
	return 0;
}

static int write_row(void *context, const struct row *row)
{
	struct report *report = context;

	if (report->format->row)
		report->format->row(report, row);
	report->nr_rows++;
	for (size_t i = 0; i < report->summary.nr_figures; i++)
		report->has_shared |= report->summary.figures[i].is_shared;
	return check_output(report->out);
}

static int write_window(void *context, const struct window *window)
{
	return write_row(context,
			 &(struct row){ .start_ns = window->start_ns, .end_ns = window->end_ns });
}

/* Windows are written as the summary runs, and other rows in a pass of their own before it. */
static int write_rows(struct report *report)
{
	struct summary *summary = &report->summary;

	summary->on_window = report->series && report->rows == ROWS_OF_WINDOWS ? write_window :
										 NULL;
	summary->context = report;
	if (report->rows == ROWS_OF_FRAMES)
		return rows_of_frames(summary, report->diagnosis.judge, write_row, report);
	return report->rows == ROWS_OF_REGIONS ? rows_of_regions(summary, write_row, report) : 0;
}

static void warn_of_figures(const struct summary *summary)
{
	for (size_t i = 0; i < summary->nr_figures; i++) {
		const struct figure *figure = &summary->figures[i];
		const double percent = evidence_counted_pct(&figure->evidence);
		char names[NAMES_SIZE] = "";
		bool is_first = true;

		if (figure->evidence.absent || !evidence_is_partial(&figure->evidence))
			continue;
		for (size_t j = 0; j < summary->nr_figures && is_first; j++) {
			const struct figure *other = &summary->figures[j];

			if (other->evidence.absent ||
			    evidence_counted_pct(&other->evidence) != percent)
				continue;
			is_first = j >= i;
			text_append_item(names, sizeof(names), other->name);
		}
		if (is_first)
			warning("only %g%% of the time was counted for %s", percent, names);
	}
}

static void warn_of_evidence(const struct report *report)
{
	const struct summary *summary = &report->summary;

	if (report->rows == ROWS_OF_REGIONS && !report->nr_rows)
		warning("there is no whole region in this time; mark them with soctap mark --begin and --end");
	if (summary->on_window && summary_is_coarsened(summary))
		warning("--every %s is finer than the samples, so the windows are %s",
			duration(summary->asked_ns).text, duration(summary->window_ns).text);
	if (report->lost_marks)
		warning("%" PRIu64 " marks were lost, and any region that spans them is left out",
			report->lost_marks);
	if (!report->format->warns_of_gaps)
		return;
	if (report->has_shared)
		warning(SHARED_NOTICE);
	warn_of_gaps(&summary->capture->description, &summary->whole);
	warn_of_figures(summary);
}

static struct value figure_of_term(void *context, const struct term *term)
{
	const struct report *report = context;

	return summary_term_of_runs(&report->summary, term, report->runs ? report->runs->count : 1);
}

static int write_all(struct report *report)
{
	const struct report_format *format = report->format;
	struct summary *summary = &report->summary;

	if (report->rows == ROWS_OF_FRAMES && frame_source(&summary->capture->description) < 0)
		return fail("the capture has no frames; record with --app PACKAGE");
	if ((report->budgets && budgets_add_to_summary(report->budgets, summary)) ||
	    timing_of_capture(&report->launches, summary->capture, NULL))
		return -1;
	report->lost_marks = summary_lost_marks(summary);
	if (format->begin)
		format->begin(report);
	if (write_rows(report) || diagnosis_run(&report->diagnosis, summary))
		return -1;
	if (report->budgets)
		budgets_evaluate(report->budgets, figure_of_term, report);
	if (format->end(report) || report->mark_found < 0)
		return -1;
	fflush(report->out);
	warn_of_evidence(report);
	return check_output(report->out);
}

int report_write(struct report *report, const struct report_format *format)
{
	const struct capture *capture = report->summary.capture;
	int status = timeline_open(&report->timeline, capture, report->time_base);

	report->format = format;
	report->mark_cursor = capture_chunks(capture);
	if (!status)
		status = write_all(report);
	chunk_cursor_free(&report->mark_cursor);
	region_groups_free(&report->regions, &capture->description);
	timeline_close(&report->timeline);
	return status;
}

int report_read_regions(struct report *report, bool by_phase)
{
	if ((by_phase ? region_groups_read_phases : region_groups_read)(&report->regions,
									report->summary.capture,
									&report->summary.whole))
		return -1;
	if (report->regions.left_out && report->rows != ROWS_OF_REGIONS)
		warning("a report has room for %d texts of regions, so %" PRIu64
			" regions are left out; --by region has them all",
			MAX_REGION_GROUPS, report->regions.left_out);
	return 0;
}

struct short_text report_time(struct report *report, uint64_t ns)
{
	struct short_text time;

	ns = timeline_convert(&report->timeline, ns);
	/* A double has too few digits for nanoseconds since 1970. */
	if (report->time_base == TIME_BASE_RELATIVE)
		snprintf(time.text, sizeof(time.text), "%.15g", seconds(ns));
	else
		snprintf(time.text, sizeof(time.text), "%" PRIu64 ".%09" PRIu64, ns / NS_PER_S,
			 ns % NS_PER_S);
	return time;
}

double report_seconds(struct report *report, uint64_t ns)
{
	return seconds(timeline_convert(&report->timeline, ns));
}

bool report_next_mark(struct report *report)
{
	const struct capture *capture = report->summary.capture;
	const struct window *span = &report->summary.whole;
	struct mark *mark = &report->mark;

	while ((report->mark_found = marks_next(&report->mark_cursor, mark)) > 0) {
		mark->time_ns = capture_relative_ns(capture, mark->time_ns);
		if (mark->time_ns >= span->start_ns && mark->time_ns <= span->end_ns)
			break;
	}
	return report->mark_found > 0;
}
