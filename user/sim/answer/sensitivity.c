// SPDX-License-Identifier: GPL-2.0
/*
 * A resource that is always busy passes all of a change into the time, and one that is half idle
 * almost none. What the busiest leaves idle is spent waiting, for latencies.
 */
#include <math.h>

#include "sim/answer/sensitivity.h"

/* A resource's weight is its load to this power. */
#define STEEPNESS 4

static const void *value_behind_resource(const struct profile *gpu, unsigned int resource)
{
	const void *const values[RESOURCES] = {
		[PIPE_LOAD_STORE] = &gpu->l1_lines_per_cycle,
		[PIPE_CONSTANT] = &gpu->constant_interval,
		[PIPE_TEXTURE] = &gpu->texture_bytes_per_cycle,
		[RESOURCE_ISSUE] = &gpu->issue_width,
		[RESOURCE_L2_READ] = &gpu->l2_core_read_bytes,
		[RESOURCE_L2_WRITE] = &gpu->l2_core_write_bytes,
		[RESOURCE_L2] = &gpu->l2_read_bytes,
		[RESOURCE_ATOMIC] = &gpu->atomic_interval,
		[RESOURCE_DRAM] = &gpu->dram_gb_per_s,
		[RESOURCE_DISPATCH] = &gpu->dispatch_interval,
	};

	return resource < ARITHMETIC_PIPES ? &gpu->interval[resource] : values[resource];
}

/* Of the three levels of memory, this takes the one whose reads add up to the longest wait. */
static const void *longest_latency(const struct prediction *result)
{
	const struct profile *gpu = result->machine->gpu;
	const double *totals = result->totals;
	const double l1 = totals[TALLY_LOOKUPS + CACHE_L1] * gpu->l1_latency;
	const double l2 = totals[TALLY_LOOKUPS + CACHE_L2] * gpu->l2_latency;
	const double dram = totals[TALLY_MISSES + CACHE_L2] * gpu->dram_latency_ns *
			    gpu->clock_mhz / 1e3;

	if (dram > fmax(l1, l2))
		return &gpu->dram_latency_ns;
	return l2 > l1 ? &gpu->l2_latency : &gpu->l1_latency;
}

struct sensitivity find_sensitivity(const struct prediction *result)
{
	const struct profile *gpu = result->machine->gpu;
	const void *const latencies[STALLS] = { [STALL_MEMORY] = longest_latency(result),
						[STALL_DEPENDENCY] = &gpu->latency[PIPE_FMA],
						[STALL_BARRIER] = &gpu->barrier_latency,
						[STALL_DISPATCH] = &gpu->group_turnaround };
	struct sensitivity found = { 0 };
	double busiest = 0, stalls = 0, sum = 0;

	for (int i = 0; i < RESOURCES; i++) {
		busiest = fmax(busiest, resource_load(result, i));
		found.limits[i] = (struct limit){ pow(result->utilisation[i], STEEPNESS),
						  value_behind_resource(gpu, i) };
		sum += found.limits[i].weight;
	}
	found.waiting = 1 - busiest * busiest;
	for (int i = 0; i < RESOURCES; i++) {
		found.limits[i].weight *= sum > 0 ? (1 - found.waiting) / sum : 0;
		if (i <= RESOURCE_ISSUE)
			found.in_core += found.limits[i].weight;
		else if (i < RESOURCE_DISPATCH)
			found.in_memory += found.limits[i].weight;
	}
	for (int i = 0; i < STALLS; i++)
		stalls += result->stalls[i];
	for (int i = 0; i < STALLS; i++)
		found.limits[RESOURCES + i] = (struct limit){
			stalls > 0 ? found.waiting * result->stalls[i] / stalls : 0, latencies[i]
		};
	return found;
}

unsigned int resident_with(const struct prediction *result, unsigned int registers)
{
	const struct profile *gpu = result->machine->gpu;
	struct kernel other = *result->machine->kernel;
	struct grid grid;

	other.registers = MIN(registers, gpu->max_registers);
	return grid_plan(&grid, &other, gpu) ? result->grid.resident : grid.resident;
}
