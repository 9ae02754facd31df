/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers the metrics or rules that lack something, so that each reason is given only once. */
#ifndef REPORT_TEXT_REASONS_H
#define REPORT_TEXT_REASONS_H

#include <stdio.h>

/* @lack is what is missing, such as "no value". @names are separated by commas. */
struct reason {
	const char *lack;
	const char *why;
	char *names;
};

/* It starts zeroed. The reasons are in the order in which they first came. */
struct reasons {
	size_t count;
	struct reason *list;
};

/* Only @name is copied. A @why of NULL adds nothing. */
void reasons_add(struct reasons *reasons, const char *lack, const char *why, const char *name);
/* Prints each reason on a line, with its names below it. */
void reasons_print(FILE *out, const struct reasons *reasons);
void reasons_free(struct reasons *reasons);

#endif
