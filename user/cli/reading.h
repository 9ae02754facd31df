/* SPDX-License-Identifier: GPL-2.0 */
/* The options that report and diff share: how to read a capture or a log, and what to ask of it. */
#ifndef CLI_READING_H
#define CLI_READING_H

#include "analysis/budget.h"
#include "capture/input.h"
#include "cli/command.h"
#include "metrics/summary.h"
#include "report/rows.h"

/*
 * It starts zeroed. @rows are those that --every asks for. @budgets are made from @budget_texts once
 * the inputs' events are known.
 */
struct read_options {
	char *metrics;
	struct import_options import;
	struct summary_request request;
	enum row_kind rows;
	size_t nr_budget_texts;
	const char **budget_texts;
	struct budgets budgets;
};

/* A command's own options are numbered from READ_OPTION_END on. */
enum {
	READ_OPTION_FROM = 256,
	READ_OPTION_TO,
	READ_OPTION_REGION,
	READ_OPTION_EVERY,
	READ_OPTION_SCREEN,
	READ_OPTION_FPS,
	READ_OPTION_GPU_MHZ,
	READ_OPTION_BEAT,
	READ_OPTION_DELTAS,
	READ_OPTION_TOTALS,
	READ_OPTION_DURATION,
	READ_OPTION_BUDGET,
	READ_OPTION_END
};

/* Reads --every, which stat takes too. "frame" sets only @rows, and a time only @ns. */
int parse_every(const char *text, enum row_kind *rows, uint64_t *ns);

/* Gives the next of the command's @own options, as next_option() does, and takes the shared ones. */
int read_options_next_option(struct read_options *reading, int argc, char **argv,
			     const char *letters, const struct option *own);
/* Adds what -m named, or else the headline metrics and those that the capture was made for. */
int read_options_select(const struct read_options *reading, const struct description *description,
			struct selection *selection);
/* Call it after read_options_select() has seen every input. */
int read_options_parse_budgets(struct read_options *reading);
void read_options_free(struct read_options *reading);

#endif
