/* SPDX-License-Identifier: GPL-2.0 */
/* The two ways in which soctap stat gives its results. */
#ifndef CLI_STAT_H
#define CLI_STAT_H

#include "cli/recording.h"
#include "report/report.h"

/*
 * @format: NULL for JSON lines
 * @format_name: from --format or the name of @path; NULL if neither gives one
 * @path: the file for the results, or NULL if @out is a standard stream
 */
struct stat_request {
	struct recording_request recording;
	const struct report_format *format;
	const char *format_name;
	uint64_t every_ns;
	enum row_kind rows;
	const char *region;
	uint32_t repeats;
	bool baseline;
	bool csv_marks, full;
	enum time_base time_base;
	struct budgets budgets;
	const char *path;
	FILE *out;
	bool was_cut;
};

/* With -r, CSV has a row for each run, unless other rows were asked for. */
static inline bool stat_has_rows_of_runs(const struct stat_request *request)
{
	return request->repeats && request->format == &csv_format &&
	       request->rows == ROWS_OF_WINDOWS;
}

/* Each gives the command's exit status if that failed, and else the budgets'. */
int stat_as_feed(struct stat_request *request);
int stat_as_report(struct stat_request *request);

#endif
