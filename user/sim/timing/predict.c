// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/alloc.h"
#include "sim/timing/predict.h"

/* A resource this busy is the limit; below it, the core mostly waits. */
#define SATURATED 0.6
/* The part of the light groups' starts that is hidden at best. */
#define HIDDEN_STARTS 0.7

const char *resource_name(unsigned int resource)
{
	static const char *const names[] = { "issue",  "l2_read", "l2_write", "l2",
					     "atomic", "dram",	  "dispatch" };

	return resource < PIPES ? pipe_name(resource) : names[resource - PIPES];
}

/*
 * Returns the cycles that each further group adds while the core is full. The first wave is left
 * out if there are enough others, because its groups all start together. The whole replay's mean
 * has the start and the end in it too, so a greater result is only chance in the order of the groups.
 */
static double cycles_per_group(const struct replay *replay, uint32_t wave, uint32_t dispatches,
			       double sampled_work)
{
	double mean = replay->cycles / dispatches, sum = 0;

	if (dispatches >= 3 * wave) {
		for (uint32_t i = wave; i + wave < dispatches; i++)
			sum += replay->starts[i + wave] - replay->starts[i];
		return fmin(sum / (dispatches - 2 * wave) / wave, mean);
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
	return resource_load(result, busiest) >= SATURATED ? resource_name(busiest) :
							     waits[longest];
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

static void add_light_groups(struct prediction *result, const struct traffic *traffic)
{
	const struct group_sample *sample = &result->sample;
	const double light = extrapolate(result, sample->light, traffic);
	/* Light groups of the first wave run beside the heavy ones, and so add no time. */
	const double later = 1 - fmin(result->grid.resident / (double)sample->per_core, 1);
	/* Where the two are mixed, light groups are started while the heavy ones compute. */
	const double starts = result->machine->gpu->dispatch_interval *
			      (double)result->grid.group_count;
	const double spare = fmax(result->cycles - starts * (1 - sample->light_fraction), 0);
	const double hidden = HIDDEN_STARTS * sample->mixing *
			      fmin(starts * sample->light_fraction, spare);

	result->cycles = fmax(result->cycles + later * fmax(light - hidden, 0), light);
}

/*
 * Returns the cycles of the second busiest of four parts: arithmetic, the core's memory pipes, the L2
 * and DRAM. The model's queues let those overlap better than real ones do.
 */
static double second_busiest(const struct prediction *result)
{
	double parts[4] = { 0 };

	for (int i = 0; i < RESOURCE_DISPATCH; i++) {
		const int part = i < ARITHMETIC_PIPES || i == RESOURCE_ISSUE ? 0 :
				 i < PIPES				     ? 1 :
				 i < RESOURCE_DRAM			     ? 2 :
									       3;

		parts[part] = fmax(parts[part], resource_load(result, i));
	}
	return fmax(fmin(fmax(parts[0], parts[1]), fmax(parts[2], parts[3])),
		    fmax(fmin(parts[0], parts[1]), fmin(parts[2], parts[3])));
}

void predict(struct prediction *result)
{
	const struct profile *gpu = result->machine->gpu;
	const struct group_sample *sample = &result->sample;
	const struct traffic *traffic = find_traffic(sample, result->machine, &result->grid);

	result->by_loc = xcalloc(result->machine->kernel->loc_count, sizeof(double));
	for (uint32_t i = 1; i < result->machine->kernel->region_count; i++)
		result->footprint_bytes += traffic[i].in_l2;
	result->cycles = extrapolate(result, sample, traffic);
	if (sample->light)
		add_light_groups(result, traffic);
	result->utilisation[RESOURCE_DISPATCH] = gpu->dispatch_interval *
						 (double)result->grid.group_count;
	/* Queues can hide a backlog from a short sample, but not from the whole launch. */
	for (int i = 0; i < RESOURCES; i++)
		result->cycles = fmax(result->cycles, resource_load(result, i));
	result->cycles += gpu->overlap_loss * second_busiest(result);
	for (int i = 0; i < RESOURCES; i++)
		result->utilisation[i] /= result->cycles;
	result->time_us = gpu->launch_us + result->cycles / gpu->clock_mhz;
	result->bottleneck = find_bottleneck(result, gpu->launch_us * gpu->clock_mhz);
}
