// SPDX-License-Identifier: GPL-2.0
/*
 * The noise is the part of a change that timing explains, plus the margin of the levels. Timing
 * is measured, not just allowed for. So it counts only if it pushed the value the way that the
 * value went, and the margin leaves something to explain. That keeps the noise small even for a
 * run of very unlike phases.
 *
 * With one run a side, the margins come from within the runs. With more, they come from the
 * spread between the runs of each side, which also holds what no single run shows.
 */
#include "analysis/noise.h"

/*
 * Student's t is huge for three or four runs in all, so that a third run would blind a gate that
 * works with two. It is held to this, and the margin from within the runs is added instead.
 */
#define LARGEST_T 5

typedef double run_part(const struct run_set *runs, size_t run);

static double whole_value(const struct run_set *runs, size_t run)
{
	return runs->values[run];
}

static double due_to_ends(const struct run_set *runs, size_t run)
{
	return runs->pairings[run].ends;
}

static double due_to_lengths(const struct run_set *runs, size_t run)
{
	return runs->pairings[run].lengths;
}

/* What the run's value would be with the timing of A's first run. */
static double level(const struct run_set *runs, size_t run)
{
	return whole_value(runs, run) - due_to_ends(runs, run) - due_to_lengths(runs, run);
}

static double length_margin(const struct run_set *runs, size_t run)
{
	return runs->pairings[run].length_margin;
}

static double level_margin(const struct run_set *runs, size_t run)
{
	return runs->pairings[run].level_margin;
}

static double mean_of(const struct run_set *runs, run_part *part)
{
	double sum = 0;

	for (size_t i = 0; i < runs->count; i++)
		sum += part(runs, i);
	return sum / (double)runs->count;
}

static double change_of(const struct run_set *a, const struct run_set *b, run_part *part)
{
	return mean_of(b, part) - mean_of(a, part);
}

static double squared_deviations(const struct run_set *runs, run_part *part)
{
	const double mean = mean_of(runs, part);
	double sum = 0;

	for (size_t i = 0; i < runs->count; i++)
		sum += pow(part(runs, i) - mean, 2);
	return sum;
}

/* Beyond the table, a series in 1/n is within 0.5% of it. */
double student_t(size_t degrees)
{
	static const double table[] = { 31.82, 6.96, 4.54, 3.75, 3.36, 3.14, 3.00, 2.90 };
	const double n = (double)degrees;

	return degrees <= ARRAY_SIZE(table) ? table[degrees - 1] : 2.326 + 3.73 / n + 5.7 / (n * n);
}

/*
 * How far @part may change by chance. The sides' variances are pooled, so one may have one run.
 * @within is the margin that a single pair of runs gives, and infinite if there is none.
 */
static double margin_of(const struct run_set *a, const struct run_set *b, run_part *part,
			double within)
{
	const size_t degrees = a->count + b->count - 2;
	double variance, error;

	if (!degrees)
		return within;
	variance = (squared_deviations(a, part) + squared_deviations(b, part)) / (double)degrees;
	error = sqrt(variance / (double)a->count + variance / (double)b->count);
	return fmin(student_t(degrees) * error, hypot(within, LARGEST_T * error));
}

static double least_noise(const struct run_set *a)
{
	return NOISE_FLOOR * fabs(mean_of(a, whole_value));
}

static double noise_when_lined_up(const struct run_set *a, const struct run_set *b)
{
	const double change = change_of(a, b, whole_value);
	const double direction = change < 0 ? -1 : 1;
	const double of_levels = fmax(margin_of(a, b, level, mean_of(b, level_margin)),
				      least_noise(a));
	const double of_lengths = margin_of(a, b, due_to_lengths, mean_of(b, length_margin));
	/* A phase that grew by more than chance allows is a real change. */
	const double in_overlap = fmin(direction * change_of(a, b, due_to_lengths) + of_levels,
				       hypot(of_lengths, of_levels));

	if (fabs(change) <= of_levels)
		return of_levels;
	return fmax(direction * change_of(a, b, due_to_ends) + in_overlap, of_levels);
}

static const char *why_not_lined_up(const struct run_set *runs)
{
	for (size_t i = 0; i < runs->count; i++) {
		if (runs->pairings[i].why)
			return runs->pairings[i].why;
	}
	return NULL;
}

struct value noise_between(const struct run_set *a, const struct run_set *b)
{
	const char *why = why_not_lined_up(a) ?: why_not_lined_up(b);
	/* The plain spread of the values needs no timeline, and with many runs may be the smaller. */
	const double noise = fmin(margin_of(a, b, whole_value, INFINITY),
				  why ? INFINITY : noise_when_lined_up(a, b));

	if (isinf(noise))
		return null_value(why);
	return (struct value){ .number = fmax(noise, least_noise(a)) };
}
