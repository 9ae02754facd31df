// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/alloc.h"
#include "sim/timing/predict.h"

/* A resource this busy is the limit; below it, the core mostly waits. */
#define SATURATED 0.6

const char *resource_name(unsigned int resource)
{
	static const char *const names[] = { "issue",  "l2_read", "l2_write", "l2",
					     "atomic", "dram",	  "dispatch" };

	return resource < PIPES ? pipe_name(resource) : names[resource - PIPES];
}

/*
 * Returns the cycles that each further group adds while the core is full. The first wave is left
 * out if there are enough others, because its groups all start together.
 */
static double cycles_per_group(const struct replay *replay, uint32_t wave, uint32_t dispatches,
			       double sampled_work)
{
	double mean = replay->cycles / dispatches, sum = 0;

	if (dispatches >= 3 * wave) {
		for (uint32_t i = wave; i + wave < dispatches; i++)
			sum += replay->starts[i + wave] - replay->starts[i];
		return sum / (dispatches - 2 * wave) / wave;
	}
	if (replay->work_while_full < sampled_work / 4)
		return mean;
	return fmin(mean, replay->full_until / replay->work_while_full * sampled_work / dispatches);
}

static const char *find_bottleneck(const struct prediction *result, double launch_cycles)
{
	static const char *const waits[STALLS] = { [STALL_MEMORY] = "memory_latency",
						   [STALL_DEPENDENCY] = "dependencies",
						   [STALL_BARRIER] = "barriers",
						   [STALL_DISPATCH] = "dispatch" };
	unsigned int busiest = 0, longest = STALL_MEMORY;

	for (unsigned int i = 0; i < RESOURCES; i++)
		busiest = result->utilisation[i] > result->utilisation[busiest] ? i : busiest;
	for (unsigned int i = longest; i < STALLS; i++)
		longest = result->stalls[i] > result->stalls[longest] ? i : longest;
	if (launch_cycles > result->cycles)
		return "launch";
	return result->utilisation[busiest] >= SATURATED ? resource_name(busiest) : waits[longest];
}

/* Replays @sample, and adds its part of the launch to the totals. Returns that part's cycles. */
static double extrapolate(struct prediction *result, const struct group_sample *sample,
			  const struct traffic *traffic)
{
	struct replay replay = run_pipeline(result->machine, &result->grid, sample, traffic);
	double work = sample_work(sample), on_core, cycles;

	/* The core's share of the work, as a multiple of the sample. */
	on_core = fmax(sample->core_work / work, 1);
	cycles = replay.cycles +
		 (on_core - 1) * sample->dispatches *
			 cycles_per_group(&replay, result->grid.resident, sample->dispatches, work);
	for (int i = 0; i < TALLIES; i++)
		result->totals[i] += replay.tallies[i] * (double)result->grid.group_count *
				     sample->mean_work / work;
	for (int i = 0; i < RESOURCES; i++)
		result->utilisation[i] += replay.tallies[TALLY_BUSY + i] * on_core;
	for (int i = 0; i < STALLS; i++)
		result->stalls[i] += replay.stalls[i] * on_core;
	for (uint32_t i = 0; i < result->machine->kernel->loc_count; i++)
		result->by_loc[i] += replay.by_loc[i] * on_core;
	result->loc_cycles += replay.cycles * on_core;
	return cycles;
}

void predict(struct prediction *result)
{
	const struct profile *gpu = result->machine->gpu;
	const struct group_sample *sample = &result->sample;
	const struct traffic *traffic = find_traffic(sample, result->machine, &result->grid);

	result->by_loc = xcalloc(result->machine->kernel->loc_count, sizeof(double));
	result->cycles = extrapolate(result, sample, traffic);
	if (sample->light) {
		double light = extrapolate(result, sample->light, traffic);
		/* Light groups of the first wave run beside the heavy ones, and so add no time. */
		double later = 1 - fmin(result->grid.resident / (double)sample->per_core, 1);

		result->cycles = fmax(result->cycles + later * light, light);
	}
	result->utilisation[RESOURCE_DISPATCH] = gpu->dispatch_interval *
						 (double)result->grid.group_count;
	/* Queues can hide a backlog from a short sample, but not from the whole launch. */
	for (int i = 0; i < RESOURCES; i++)
		result->cycles = fmax(result->cycles, result->utilisation[i]);
	for (int i = 0; i < RESOURCES; i++)
		result->utilisation[i] /= result->cycles;
	result->time_us = gpu->launch_us + result->cycles / gpu->clock_mhz;
	result->bottleneck = find_bottleneck(result, gpu->launch_us * gpu->clock_mhz);
}
