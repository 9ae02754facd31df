/* SPDX-License-Identifier: GPL-2.0 */
/* The text tables of raw counts, for reports and for `soctap status`. */
#ifndef REPORT_TEXT_COUNTERS_H
#define REPORT_TEXT_COUNTERS_H

#include <stdio.h>

#include "metrics/window.h"

/* Prints text that came from a file, so that it cannot act on the terminal. */
void print_untrusted(FILE *out, int width, const char *text);

/* Each counter's total and rate. A Mali's are many, so they come only @with_mali. */
void print_counters(FILE *out, const struct description *description, const struct window *window,
		    bool with_mali);
/* The counts of each core and slice, where they were kept. */
void print_instances(FILE *out, const struct description *description, const struct window *window);
/* A line for each source's losses and gaps. */
void print_gaps(FILE *out, const struct description *description, const struct window *window);

#endif
