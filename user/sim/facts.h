/* SPDX-License-Identifier: GPL-2.0 */
/* Decides whether what a driver said of a kernel holds for this simulation. */
#ifndef SIM_FACTS_H
#define SIM_FACTS_H

#include "sim/simulate.h"

/*
 * Sets @settings' driver and facts_note, from @given if those are of its GPU, or else from the
 * manifest's. The other settings must be complete. Returns 0, or -1 after fail().
 */
int choose_driver_facts(struct sim_settings *settings, const struct manifest *manifest,
			const struct driver_facts *given);
/* Goes back to estimates, for a sweep that builds the kernel in other ways than the driver did. */
void drop_driver_facts(struct sim_settings *settings);

#endif
