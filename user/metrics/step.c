// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "metrics/step.h"

/* The time before the first mark is given at most this many times the rate that follows. */
#define MAX_FIRST_FALL 5

static double length_of(const struct sample *sample)
{
	return (double)(sample->end_ns - sample->start_ns);
}

/* Gives NaN for a sample that has a gap. */
static double rate_of(const struct sample *sample, uint32_t columns)
{
	double counts = 0;

	if (!sample || sample_counted_ns(sample) < sample->end_ns - sample->start_ns)
		return NAN;
	for (uint32_t i = 0; i < columns; i++)
		counts += (double)sample->counts[i];
	return counts / length_of(sample);
}

static struct step step_between(const struct sample *sample, double before, double rate,
				double after)
{
	const double share_before = (after - rate) / (after - before);

	if (!(share_before > 0 && share_before < 1))
		return (struct step){ 0 };
	return (struct step){ sample->start_ns + (uint64_t)(share_before * length_of(sample)),
			      before, after };
}

/* A rate that cannot be true before the mark means that the change came at some other moment. */
static struct step step_at(const struct sample *sample, uint64_t at_ns, double rate, double after)
{
	const double share_before = (double)(at_ns - sample->start_ns) / length_of(sample);
	const double before = (rate - after * (1 - share_before)) / share_before;

	if (!(before <= MAX_FIRST_FALL * after))
		return (struct step){ 0 };
	return (struct step){ at_ns, fmax(before, 0), after };
}

struct step step_find(struct step_finder *finder, const struct sample *sample,
		      const struct sample *next, uint32_t columns)
{
	const double before = finder->has_last_rate ? finder->last_rate : NAN;
	const double rate = rate_of(sample, columns), after = rate_of(next, columns);

	finder->last_rate = rate;
	finder->has_last_rate = true;
	if (isnan(before) && finder->mark_ns > sample->start_ns && finder->mark_ns < sample->end_ns)
		return step_at(sample, finder->mark_ns, rate, after);
	return step_between(sample, before, rate, after);
}

static double counts_within(const struct step *step, uint64_t start_ns, uint64_t end_ns)
{
	const uint64_t at_ns = MIN(MAX(step->at_ns, start_ns), end_ns);

	return step->before * (double)(at_ns - start_ns) + step->after * (double)(end_ns - at_ns);
}

double step_share(const struct step *step, const struct sample *sample, uint64_t end_ns)
{
	const double all = counts_within(step, sample->start_ns, sample->end_ns);

	return all > 0 ? counts_within(step, sample->start_ns, end_ns) / all : 1;
}
