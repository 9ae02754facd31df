/* SPDX-License-Identifier: GPL-2.0 */
/* Finds how evenly a launch's atomics are spread over the slices of the L2. */
#ifndef SIM_TIMING_HOT_SPOTS_H
#define SIM_TIMING_HOT_SPOTS_H

#include "sim/timing/footprint.h"

/* Sets the slices of each region's @traffic, whose span must be known. */
void find_hot_spots(struct traffic *traffic, const struct group_sample *sample,
		    const struct machine *machine);

#endif
