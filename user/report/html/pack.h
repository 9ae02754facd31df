/* SPDX-License-Identifier: GPL-2.0 */
/* Long lists of numbers as short strings, which scripts/unpack.js reads. */
#ifndef REPORT_HTML_PACK_H
#define REPORT_HTML_PACK_H

#include <jansson.h>

#include "analysis/stretches.h"

#define BYTES_PER_VALUE 4

/* Keeps over four digits of each value, and 0 and NaN exactly. */
json_t *pack_values(const float *values, size_t count);
/*
 * Keeps stretches, which are in order of time, to a microsecond. One that follows the last at once
 * and is about as long, as frames do, takes a byte or two.
 */
json_t *pack_stretches(const struct stretch *list, size_t count);

#endif
