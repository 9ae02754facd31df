/* SPDX-License-Identifier: GPL-2.0 */
/* Each --sweep is an axis with a list of values, and a variant takes one value from every axis. */
#ifndef SIM_SWEEP_AXES_H
#define SIM_SWEEP_AXES_H

#include "workload/profile.h"
#include "workload/ranking.h"

struct axis {
	const char *name;
	char **values;
	size_t count, chosen;
};

struct sweep_axes {
	struct axis axes[MAX_SWEEPS];
	size_t count, variants;
};

/* Each of @sweeps is the text of a --sweep. */
int axes_read(struct sweep_axes *axes, char *const *sweeps, size_t count,
	      const struct manifest *manifest, const struct profile *gpu);
bool axes_have_local(const struct sweep_axes *axes);
/* Chooses the values of variant @number, which the functions below are about. */
void axes_choose(struct sweep_axes *axes, size_t number);
/* Both return text for the caller to free: "TILE=8 local=8x8", and "-UTILE -DTILE=8". */
char *axes_name(const struct sweep_axes *axes);
char *axes_options(const struct sweep_axes *axes);
/* Makes the variant's manifest. */
int axes_apply(const struct sweep_axes *axes, struct manifest *variant,
	       const struct manifest *original);

#endif
