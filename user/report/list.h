/* SPDX-License-Identifier: GPL-2.0 */
#ifndef REPORT_LIST_H
#define REPORT_LIST_H

#include <stdio.h>

/*
 * Prints the metrics and counters that mention @word, or all if it is NULL;
 * or the rules that it names.
 * @set is a GPU's counter set, or NULL for every GPU's. Fails if there is none.
 */
int list_print(FILE *out, const char *set, const char *word);

#endif
