// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/late_chance.h"
#include "base/text.h"

/* One late frame against none is chance, and two are not. */
#define LEAST_COUNT 1.5
/* Counts of chance events differ by up to this many of Poisson's deviations. */
#define DEVIATIONS 2.5

static double value_or_zero(const struct summary *summary, const char *metric)
{
	const struct value value = evaluator_value(summary->evaluator, metric, &summary->whole);

	return is_null(value) ? 0 : value.number;
}

void late_counts_add(struct late_counts *counts, const struct summary *summary)
{
	counts->runs++;
	counts->hitches += value_or_zero(summary, "hitches");
	counts->janks += value_or_zero(summary, "janks");
	counts->late_share += value_or_zero(summary, "hitch_rate") / 1000;
}

/*
 * For a value that is the sum of @count events on each side. The side with fewer gives the spread, so
 * that a fix which removes them all is not hidden by how many there were.
 */
static double chance_of_sum(double count_a, double in_a, double count_b, double in_b)
{
	if (count_a > count_b)
		return chance_of_sum(count_b, in_b, count_a, in_a);
	if (count_a)
		return in_a * DEVIATIONS * sqrt(2 / count_a);
	return count_b ? in_b * LEAST_COUNT / count_b : 0;
}

double late_chance(const char *metric, const struct late_counts *a, double in_a,
		   const struct late_counts *b, double in_b)
{
	if (text_in_list("hitches,hitch_rate", metric))
		return chance_of_sum(a->hitches, in_a, b->hitches, in_b);
	if (text_in_list("janks,big_janks,stutter", metric))
		return chance_of_sum(a->janks, in_a, b->janks, in_b);
	/* The time by which hitches are late is time without frames. */
	if (text_in_list("fps,frame_time,gpu_bytes_per_frame,gpu_cycles_per_frame", metric))
		return in_a * chance_of_sum(a->hitches, a->late_share / a->runs, b->hitches,
					    b->late_share / b->runs);
	return 0;
}
