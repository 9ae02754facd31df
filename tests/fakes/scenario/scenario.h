/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FAKE_SCENARIO_H
#define FAKE_SCENARIO_H

#include <linux/types.h>

#define SCENARIO_MAX_PHASES 8

struct cpu_load {
	u32 mhz;
	u32 read_mb_per_s;
	u32 write_mb_per_s;
};

struct phase {
	u32 duration_ms;
	struct cpu_load cpu;
};

struct scenario {
	const char *name;
	const struct phase *phases[SCENARIO_MAX_PHASES];
	const struct cpu_load *fixed_cpu;
};

const struct scenario *scenario_find(const char *name);
unsigned int scenario_phase_count(const struct scenario *scenario);

#endif
