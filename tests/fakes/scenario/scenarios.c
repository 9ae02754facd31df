// SPDX-License-Identifier: GPL-2.0
/* The scenarios that the emulated DSU and GPU play. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/string.h>

#include "scenario.h"

static const struct cpu_load round_cpu = { 1500, 24000, 8000 };

static const struct phase menu = { 1000, { 800, 1600, 480 } };
static const struct phase play = { 2000, { 1400, 3520, 1120 } };
static const struct phase particles = { 1000, { 1800, 5120, 1600 } };

static const struct scenario scenarios[] = {
	{ "default", { &menu, &play, &particles }, &round_cpu },
	{ "game", { &menu, &play, &particles } },
	{ "steady", { &menu }, &round_cpu },
	{ "idle", { &menu }, &round_cpu },
};

const struct scenario *scenario_find(const char *name)
{
	char choices[256];
	int length = 0;

	for (size_t i = 0; i < ARRAY_SIZE(scenarios); i++) {
		if (!strcmp(name, scenarios[i].name))
			return &scenarios[i];
		length += scnprintf(choices + length, sizeof(choices) - length, " %s",
				    scenarios[i].name);
	}
	pr_err("there is no scenario '%s'; the choices are:%s\n", name, choices);
	return NULL;
}
EXPORT_SYMBOL_GPL(scenario_find);

unsigned int scenario_phase_count(const struct scenario *scenario)
{
	unsigned int count = 0;

	while (count < SCENARIO_MAX_PHASES && scenario->phases[count])
		count++;
	return count;
}
EXPORT_SYMBOL_GPL(scenario_phase_count);

MODULE_DESCRIPTION("What the emulated DSU and Mali GPU play");
MODULE_LICENSE("GPL");
