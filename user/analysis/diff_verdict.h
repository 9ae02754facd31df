/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Says whether B is better than A. Only changes beyond the noise count. The outcomes decide, such as
 * the frame rate or a kernel's time, and if none of them changed the costs do; see directions.h.
 */
#ifndef ANALYSIS_DIFF_VERDICT_H
#define ANALYSIS_DIFF_VERDICT_H

#include "analysis/diff.h"
#include "base/units.h"

/* Sets the effect of each of @diff's rows, and its verdict with the reason. */
void diff_find_verdict(struct diff *diff);
/* Such as "better" or "no change". */
const char *diff_verdict_name(enum diff_verdict verdict);
/* A value in the unit of @row, for people. */
struct short_text diff_quantity(const struct diff_row *row, double value);

#endif
