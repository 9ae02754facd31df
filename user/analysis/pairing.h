/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Splits the difference between two runs' values of a metric into timing and level. align.h
 * explains phases and levels.
 */
#ifndef ANALYSIS_PAIRING_H
#define ANALYSIS_PAIRING_H

#include "analysis/series.h"

/* One run cannot show how much its phases vary in length, so this deviation is assumed. */
#define LENGTH_DEVIATION 0.05
#define LENGTH_FACTOR 2.5

/*
 * All are in the metric's unit. What @ends and @lengths leave of the difference is a difference
 * in level, between like phases.
 *
 * @why:           the reason that the runs cannot be lined up, or NULL
 * @ends:          the part that comes from where the recordings begin and end
 * @lengths:       the part that comes from phases that are longer in one run
 * @length_margin: how large @lengths may be by chance
 * @level_margin:  how large the difference in level may be by chance
 */
struct run_pairing {
	const char *why;
	double ends;
	double lengths;
	double length_margin;
	double level_margin;
};

/* The difference is @b's value less @a's. */
struct run_pairing pair_runs(const struct level_series *a, const struct level_series *b);

#endif
