// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "sim/timing/predict.h"

/* A resource this busy is the limit; below it, the core mostly waits. */
#define SATURATED 0.6

const char *resource_name(unsigned int resource)
{
	static const char *const names[] = { "issue",  "l2_read", "l2_write", "l2",
					     "atomic", "dram",	  "dispatch" };

	return resource < PIPES ? pipe_name(resource) : names[resource - PIPES];
}

/* While the core is full. The first wave is left out if it can be, as its groups start together. */
static double cycles_per_group(const struct prediction *at, double sampled_work)
{
	uint32_t wave = at->grid.resident, launches = at->sample.launches;
	const struct run *run = &at->run;
	double mean = run->cycles / launches, sum = 0;

	if (launches >= 3 * wave) {
		for (uint32_t i = wave; i + wave < launches; i++)
			sum += run->starts[i + wave] - run->starts[i];
		return sum / (launches - 2 * wave) / wave;
	}
	if (run->work_while_full < sampled_work / 4)
		return mean;
	return fmin(mean, run->full_until / run->work_while_full * sampled_work / launches);
}

static const char *find_bottleneck(const struct prediction *at, double launch_cycles)
{
	static const char *const waits[STALLS] = { [STALL_MEMORY] = "memory_latency",
						   [STALL_DEPENDENCY] = "dependencies",
						   [STALL_BARRIER] = "barriers",
						   [STALL_LAUNCH] = "dispatch" };
	unsigned int busiest = 0, longest = STALL_MEMORY;

	for (unsigned int i = 0; i < RESOURCES; i++) {
		/* A full pipe also fills the scheduler that feeds it, and is the better answer. */
		if (at->utilisation[i] >
		    at->utilisation[busiest] * (i == RESOURCE_ISSUE ? 1.15 : 1))
			busiest = i;
	}
	for (unsigned int i = longest; i < STALLS; i++)
		longest = at->run.stalls[i] > at->run.stalls[longest] ? i : longest;
	if (launch_cycles > at->cycles)
		return "launch";
	return at->utilisation[busiest] >= SATURATED ? resource_name(busiest) : waits[longest];
}

void predict(struct prediction *at)
{
	const struct profile *gpu = at->machine->gpu;
	const struct sample *sample = &at->sample;
	double share = (double)sample->share, work = 0, on_core, groups;

	at->run = run_pipeline(at->machine, &at->grid, sample);
	for (uint32_t i = 0; i < sample->launches; i++)
		work += launched(sample, i)->work;
	/* The core's share of the work, as a number of groups like the sample's. */
	groups = fmax(sample->core_work / work, 1) * sample->launches;
	on_core = groups / sample->launches;
	at->cycles = at->run.cycles + (groups - sample->launches) * cycles_per_group(at, work);
	for (int i = 0; i < TALLIES; i++)
		at->totals[i] = at->run.tallies[i] * (double)at->grid.group_count *
				sample->mean_work / work;
	for (int i = 0; i < RESOURCES; i++) {
		at->utilisation[i] = at->run.tallies[TALLY_BUSY + i] *
				     (i == RESOURCE_DISPATCH ? share / sample->launches : on_core);
		/* Queues can hide a backlog from a short sample, but not from the whole launch. */
		at->cycles = fmax(at->cycles, at->utilisation[i]);
	}
	for (int i = 0; i < RESOURCES; i++)
		at->utilisation[i] /= at->cycles;
	at->time_us = gpu->launch_us + at->cycles / gpu->clock_mhz;
	at->bottleneck = find_bottleneck(at, gpu->launch_us * gpu->clock_mhz);
}
