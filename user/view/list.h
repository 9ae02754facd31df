/* SPDX-License-Identifier: GPL-2.0 */
/* What `soctap list` prints. */
#ifndef VIEW_LIST_H
#define VIEW_LIST_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Prints the rules that @word names, or else the metrics and counters that mention it, or all of
 * those if it is NULL. @set is a GPU's counter set, or NULL for every GPU's. Fails if nothing
 * matches.
 */
int list_print(FILE *out, const char *set, const char *word);
/* Prints the metrics that reports show, in a screen or two. */
void list_print_overview(FILE *out);
/* Prints the rules that @word names, or all for "rules". Returns whether there were any. */
bool list_print_rules(FILE *out, const char *word);

#endif
