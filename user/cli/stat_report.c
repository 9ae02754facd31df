// SPDX-License-Identifier: GPL-2.0
/* soctap stat records into a temporary capture and reports on that, so that it agrees with report. */
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/file.h"
#include "cli/repeats.h"
#include "cli/stat.h"
#include "report/destination.h"
#include "report/runs.h"

static bool has_runs(const struct stat_request *request)
{
	return request->repeats || request->baseline;
}

static int write_report(struct stat_request *request, struct capture *capture,
			const struct selection *selection, struct runs *runs)
{
	const struct summary_request span = { runs->start_ns, runs->end_ns,
					      .every_ns = request->every_ns,
					      .region = request->region };
	struct outfile file = { 0 };
	struct report report = { .out = request->out,
				 .budgets = &request->budgets,
				 .time_base = request->time_base,
				 .runs = has_runs(request) ? runs : NULL,
				 .series = request->every_ns || request->rows != ROWS_OF_WINDOWS,
				 .rows = request->rows,
				 .is_chosen = request->recording.sampling.metrics,
				 .full = request->full,
				 .csv_marks = request->csv_marks };
	const struct thresholds defaults = { 0 };
	int status = summary_init(&report.summary, capture, selection, &span);

	if (!status)
		status = diagnosis_init(&report.diagnosis, &capture->description, &span.settings,
					&defaults);
	if (!status)
		runs_choose_shown(runs, &report);
	if (!status && request->path) {
		status = outfile_open(&file, request->path);
		report.out = file.stream;
	}
	if (!status)
		status = report_write(&report, stat_has_rows_of_runs(request) ? &runs_csv_format :
										request->format);
	status = destination_close(&file, status) ?: budgets_conclude(report.budgets);
	diagnosis_free(&report.diagnosis);
	summary_free(&report.summary);
	return status;
}

static int report_capture(struct stat_request *request, struct capture *capture)
{
	const char *metrics = request->recording.sampling.metrics;
	struct selection selection = { 0 };
	struct runs runs = { 0 };
	int status;

	status = selection_choose(&selection, metrics, &capture->description);
	if (!metrics)
		report_select_more(&selection, &capture->description, request->format,
				   request->repeats ? ROWS_OF_REGIONS : request->rows);
	selection_add_events(&selection, &capture->description);
	/* The command has run by now, so its results are shown even if a budget is of no use. */
	if (!status && budgets_check_events(&request->budgets, &capture->description))
		warning("%s", error_text());
	if (!status && has_runs(request))
		status = runs_measure(&runs, capture, &selection, request->region);
	if (!status)
		status = write_report(request, capture, &selection, &runs);
	runs_free(&runs);
	selection_free(&selection);
	return status;
}

int stat_as_report(struct stat_request *request)
{
	struct recording_request recording = request->recording;
	int fd = request->path && output_check(request->path) ? -1 : file_temporary();
	int status, verdict;
	struct capture *capture;
	char *path;

	if (fd < 0)
		return -1;
	path = xasprintf("/proc/self/fd/%d", fd);
	recording.output = path;
	recording.quiet = true;
	status = has_runs(request) ?
			 record_repeats(&recording, request->repeats ?: 1, request->baseline) :
			 record(&recording);
	free(path);
	if (status < 0) {
		close(fd);
		return -1;
	}
	capture = capture_read(fd, "the recording");
	verdict = capture ? report_capture(request, capture) : -1;
	capture_close(capture);
	return status && verdict >= 0 ? status : verdict;
}
