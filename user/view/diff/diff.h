/* SPDX-License-Identifier: GPL-2.0 */
/* What `soctap diff` prints. */
#ifndef VIEW_DIFF_DIFF_H
#define VIEW_DIFF_DIFF_H

#include <jansson.h>
#include <stdio.h>

#include "analysis/diff.h"

/* Whether text has only the rows that matter most, or all, with why any has no value. */
enum diff_detail {
	DIFF_BRIEF,
	DIFF_FULL,
};

void print_diff_text(FILE *out, const struct diff *diff, enum diff_detail detail);
void print_diff_json(FILE *out, const struct diff *diff);
/* This reads the first run of each side again for the charts, and so it can fail. */
int print_diff_html(FILE *out, const struct diff *diff);

/* Returns the JSON report, on which the HTML page is built too. */
json_t *diff_to_json(const struct diff *diff);

#endif
