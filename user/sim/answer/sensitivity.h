/* SPDX-License-Identifier: GPL-2.0 */
/* What a prediction hangs on: how much of a change in each limit would pass into the time. */
#ifndef SIM_ANSWER_SENSITIVITY_H
#define SIM_ANSWER_SENSITIVITY_H

#include "sim/timing/predict.h"

/* The limits are the resources, and after them the kinds of stall. */
#define LIMITS (RESOURCES + STALLS)

struct limit {
	double weight; /* all of them add up to 1 */
	const void *value; /* the member of the profile that sets it */
};

/* The last three are sums of weights. */
struct sensitivity {
	struct limit limits[LIMITS];
	double in_core; /* of the pipes and the issue slots */
	double in_memory; /* of the L2 and DRAM */
	double waiting; /* of the stalls */
};

struct sensitivity find_sensitivity(const struct prediction *prediction);
/* Returns how many groups a core would hold if a work-item had @registers. */
unsigned int resident_with(const struct prediction *prediction, unsigned int registers);

#endif
