/* SPDX-License-Identifier: GPL-2.0 */
/* Computes chosen metrics of one capture, a window at a time. */
#ifndef METRICS_EVALUATOR_H
#define METRICS_EVALUATOR_H

#include "metrics/inputs.h"

struct evaluator;

struct evaluator *evaluator_new(const struct description *description,
				const struct settings *settings);
void evaluator_free(struct evaluator *evaluator);

/*
 * Gives a metric's index among the values. It fails only for a name that no
 * GPU has; one that this capture cannot give is null, with the reason.
 */
int evaluator_add(struct evaluator *evaluator, const char *name);
/* The values stay good until the next call of either. */
const struct value *evaluator_run(struct evaluator *evaluator, const struct window *window);
/* Both at once, for a metric that the tables are known to have. */
struct value evaluator_value(struct evaluator *evaluator, const char *name,
			     const struct window *window);

#endif
