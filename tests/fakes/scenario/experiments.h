/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FAKE_SCENARIO_EXPERIMENTS_H
#define FAKE_SCENARIO_EXPERIMENTS_H

#include "scenario.h"

/* Returns NULL past the last experiment. */
const char *experiment_name(size_t index);
/* May sleep. */
const struct scenario *experiment_scenario(size_t index);

#endif
