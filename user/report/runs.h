/* SPDX-License-Identifier: GPL-2.0 */
/* The results of `soctap stat` with -r or --baseline, in each of its formats. */
#ifndef REPORT_RUNS_H
#define REPORT_RUNS_H

#include <jansson.h>
#include <stdio.h>

#include "report/report.h"

/* A row for each run, and for each phase in it. */
extern const struct report_format runs_csv_format;

json_t *runs_to_json(const struct runs *runs);
/* Chooses what print_runs() shows: what the user asked @report for, or else what matters most. */
void runs_choose_shown(struct runs *runs, const struct report *report);
void print_runs(FILE *out, const struct runs *runs);

#endif
