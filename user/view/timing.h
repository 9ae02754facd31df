/* SPDX-License-Identifier: GPL-2.0 */
/* What `soctap run` prints. */
#ifndef VIEW_TIMING_H
#define VIEW_TIMING_H

#include <jansson.h>
#include <stdio.h>

#include "analysis/timing.h"

void print_timing_text(FILE *out, const struct timing *timing);
json_t *timing_to_json(const struct timing *timing);
/* Prints a timing, or a sweep of them, and frees @object. */
void print_run_json(FILE *out, json_t *object);

#endif
