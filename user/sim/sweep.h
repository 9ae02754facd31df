/* SPDX-License-Identifier: GPL-2.0 */
/* One launch in several variants, ranked by time. */
#ifndef SIM_SWEEP_H
#define SIM_SWEEP_H

#include "sim/simulate.h"

#define MAX_SWEEPS 8

/* Each of @sweeps is the text of a --sweep. Gives {"sweep": [...]}, or NULL after a failure. */
json_t *sweep(struct manifest *manifest, const struct settings *settings, char *const *sweeps,
	      size_t count);

#endif
