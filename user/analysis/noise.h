/* SPDX-License-Identifier: GPL-2.0 */
/* How far a metric may move by chance from one set of runs to another. See docs/budgets.md. */
#ifndef ANALYSIS_NOISE_H
#define ANALYSIS_NOISE_H

#include "analysis/pairing.h"

/* The least noise, as a share of A. Runs differ in ways that no capture shows. */
#define NOISE_FLOOR 0.01
/* This limits each side, as every run keeps a file open until the end. */
#define MAX_RUNS 32

/* One metric in the runs of a side. Each is paired with A's first, whose own pairing is zeroed. */
struct run_set {
	size_t count;
	double values[MAX_RUNS];
	struct run_pairing pairings[MAX_RUNS];
};

/*
 * Gives the noise, in the metric's unit, for the change from the mean of @a to that of @b. The
 * noise depends on the direction of that change.
 */
struct value noise_between(const struct run_set *a, const struct run_set *b);
/* Gives Student's t, two-sided at 98%, for at least one degree of freedom. */
double student_t(size_t degrees);

#endif
