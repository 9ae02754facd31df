/* SPDX-License-Identifier: GPL-2.0 */
/* Simulates one launch with several work-group sizes or macro values, and ranks them by time. */
#ifndef SIM_SWEEP_H
#define SIM_SWEEP_H

#include "sim/simulate.h"
#include "sim/sweep_axes.h"

/* Each of @sweeps is the text of a --sweep. Returns a ranking, or NULL after a failure. */
json_t *sweep(const struct manifest *manifest, const struct sim_settings *settings,
	      char *const *sweeps, size_t count);

#endif
