// SPDX-License-Identifier: GPL-2.0
#include "sim/facts.h"

static bool are_of(const struct driver_facts *facts, const struct profile *gpu)
{
	return *facts->device && *gpu->gpu && profile_is_for(gpu, facts->device);
}

int choose_driver_facts(struct sim_settings *settings, const struct manifest *manifest,
			const struct driver_facts *given)
{
	const struct profile *gpu = &settings->gpu;
	const struct driver_facts *facts = are_of(given, gpu) ? given : &manifest->driver;
	uint32_t sum;

	if (settings->registers || !are_of(facts, gpu))
		return 0;
	if (manifest_source_sum(manifest, &sum))
		return -1;
	if (sum != facts->source_sum) {
		settings->facts_note =
			"The source or the options have changed since the driver told of its registers, so they are estimated.";
		return 0;
	}
	settings->driver = facts->kernel;
	settings->driver.registers = MIN(facts->kernel.registers, gpu->max_registers);
	/* Arm's driver keeps to its largest group. NVIDIA's says 256 of kernels that take 1,024. */
	if (!*gpu->counters)
		settings->driver.max_group = 0;
	return 0;
}

void drop_driver_facts(struct sim_settings *settings)
{
	if (settings->driver.registers)
		settings->facts_note =
			"The driver told of only one build, so the registers are estimated for all, to rank them alike.";
	settings->driver = (struct kernel_facts){ 0 };
}
