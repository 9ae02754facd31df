/* SPDX-License-Identifier: GPL-2.0 */
/* Text about one window of counts, for reports and for `soctap status`. */
#ifndef REPORT_TEXT_WINDOW_H
#define REPORT_TEXT_WINDOW_H

#include <stdio.h>

#include "metrics/catalog.h"
#include "metrics/inputs.h"

/* Prints each counter's total and rate. A Mali has many, so they are printed only @with_mali. */
void print_counters(FILE *out, const struct description *description, const struct window *window,
		    bool with_mali);
/* Prints the counts of each core and L2 slice, if they were recorded apart. */
void print_instances(FILE *out, const struct description *description, const struct window *window);
/* Prints a line for each source's losses and gaps. */
void print_gaps(FILE *out, const struct description *description, const struct window *window);
/* Gives the same lines as warnings. */
void warn_of_gaps(const struct description *description, const struct window *window);
/* Follows a value with the share of its time that was counted, unless that is nearly all. */
void print_counted(FILE *out, const struct evidence *evidence);
/* The same, after saying so if the value is only an estimate. */
void print_caveats(FILE *out, const struct definition *definition, const struct evidence *evidence);

/*
 * Prints the gaps, and the main metrics that have a value. If only a few metrics have one, or if it
 * @is_full, it prints them all, and the counters.
 */
void print_window(FILE *out, const struct description *description, const struct window *window,
		  bool is_full);

#endif
