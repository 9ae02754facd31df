/* SPDX-License-Identifier: GPL-2.0 */
/* The reasons why a variant of a sweep cannot win, although it has a predicted time. */
#ifndef SIM_ANSWER_DOUBTS_H
#define SIM_ANSWER_DOUBTS_H

#include <jansson.h>

#include "sim/trace/census.h"

/* Each returns its reason as a JSON string, or NULL if there is none. */

json_t *find_other_work(const struct census *variant, const struct census *original);
/* For a group that fits a core only if the estimate of its registers is not too low. */
json_t *find_tight_registers(const struct kernel *kernel, const struct grid *grid,
			     const struct profile *gpu);

#endif
