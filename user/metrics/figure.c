// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/text.h"
#include "metrics/figure.h"

bool figure_is_amount(const struct figure *figure)
{
	return text_in_list("B,J", figure->unit) || !strcmp(figure->name, "duration");
}

void figure_take(struct figure *figure, const struct evaluator *evaluator,
		 const struct value *values, enum purpose purpose)
{
	figure->evidence = *evaluator_evidence(evaluator, figure->index);
	figure->is_shared = false;
	figure->value = value_for_purpose(values[figure->index], &figure->evidence, purpose);
}

void figure_add_window(struct figure *figure, const struct value *values, uint64_t awake_ns)
{
	const struct evidence *evidence = &figure->evidence;
	const struct value bare = values[figure->index];
	const double counted_ns = (1 - evidence->uncounted) * (double)awake_ns;

	figure->counted_ns += counted_ns;
	if (evidence->mostly_gap || is_withheld(bare))
		return;
	/* A long sample hides its peak, but that peak was no lower than its mean. */
	if (!is_null(bare))
		histogram_add(&figure->spread, bare.number);
	if (evidence_is_too_coarse(evidence))
		figure->coarse_ns += counted_ns;
	else
		figure->resolved_ns += counted_ns;
}

void figure_note_samples(struct figure *figure, const struct evaluator *evaluator,
			 uint64_t asked_ns, uint64_t interval_ns, uint64_t ticks)
{
	const bool of_counters = evaluator_is_of_counters(evaluator, figure->index);

	figure->too_fine = of_counters && window_is_too_fine(asked_ns, interval_ns);
	figure->is_one_sample = ticks <= 1 && (of_counters || figure->spread.count < 2);
}

static struct value percentile(const struct figure *figure, enum statistic statistic)
{
	const unsigned int percent = statistic == STATISTIC_P95 ? 95 : 100;

	return (struct value){ histogram_percentile(&figure->spread, percent), NULL };
}

static bool is_enough(double share)
{
	return evidence_is_enough(&(struct evidence){ .uncounted = 1 - share });
}

struct value figure_of_windows(const struct figure *figure, enum statistic statistic)
{
	if (is_null(figure->value))
		return figure->value;
	if (figure->spread.count < 2 || figure->is_one_sample)
		return null_value("it needs a series of windows");
	if (!is_enough(1 - figure->coarse_ns / figure->counted_ns))
		return null_value(
			"over 10% of the time is in samples much longer than the windows");
	return percentile(figure, statistic);
}

struct value figure_for_budget(const struct figure *figure, enum statistic statistic)
{
	const struct value whole = value_for_purpose(figure->value, &figure->evidence, FOR_BUDGET);

	if (statistic == STATISTIC_WHOLE || is_null(whole))
		return whole;
	if (figure->is_one_sample)
		return withheld_value("one sample has no windows; it needs a series");
	if (figure->too_fine)
		return withheld_value(
			"the samples are longer than the windows; record with a shorter -i, or raise --every");
	if (!figure->spread.count ||
	    !is_enough((1 - figure->evidence.uncounted) * figure->resolved_ns / figure->counted_ns))
		return withheld_value("over 10% of the time is in windows that cannot be told");
	return percentile(figure, statistic);
}
