/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The mean of a ratio's means is not its mean. So that a page can give the value of any stretch,
 * each metric is written out here as a formula of terms, which are the things that do add up over
 * time: counts, rates and readings.
 */
#ifndef REPORT_PLOT_TERMS_H
#define REPORT_PLOT_TERMS_H

#include "metrics/envelope.h"
#include "metrics/expr_program.h"

/*
 * @curve:    gives its value in a window
 * @source:   the first that it rests on, whose counted time is its weight
 * @is_total: it is a count, and not a rate or a reading
 */
struct formula_term {
	struct curve curve;
	size_t source;
	bool is_total;
	bool is_clock_cycles;
};

struct formula_terms {
	const struct summary *summary;
	struct evaluator *evaluator;
	size_t count;
	struct formula_term *list;
};

/* @summary must have run. */
void formula_terms_init(struct formula_terms *terms, const struct summary *summary);
void formula_terms_free(struct formula_terms *terms);

/*
 * Writes out the metric @name, divided by @per, and adds the terms that are new. In the formula,
 * the index of a NAME is that of a term. The caller frees its steps.
 */
struct expr formula_of_terms(struct formula_terms *terms, const char *name, enum curve_divisor per);

#endif
