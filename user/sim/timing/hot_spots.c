// SPDX-License-Identifier: GPL-2.0
/*
 * Each stretch of SLICE_BYTES belongs to one slice, which does its atomics one after another. A
 * stretch that most of the sampled groups use is one that the whole GPU queues for. The busiest of
 * those sets the pace, however large the rest of its buffer is.
 */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "sim/map.h"
#include "sim/timing/hot_spots.h"

#define SLICE_BYTES 512

union stretch {
	uint64_t bits;
	struct {
		float passes;
		uint16_t groups, last_group;
	};
};

struct atomic_walk {
	const struct machine *machine;
	const struct traffic *traffic;
	struct map stretches;
	double *passes; /* by region */
	uint16_t group; /* counted from 1 */
};

static void count_passes(void *context, const struct traced_access *at)
{
	struct atomic_walk *walk = context;

	if (at->value->op != OP_ATOMIC || at->access->space != SPACE_GLOBAL)
		return;
	for (uint32_t i = 0; i < at->access->touch_count; i++) {
		const uint64_t address = (uint64_t)at->touches[i].line *
					 walk->machine->gpu->line_bytes;
		union stretch *stretch = (void *)map_at(&walk->stretches, address / SLICE_BYTES);
		const double passes = at->weight * (double)at->touches[i].detail;

		stretch->passes += (float)passes;
		stretch->groups += stretch->last_group != walk->group;
		stretch->last_group = walk->group;
		walk->passes[traffic_index(walk->traffic, walk->machine->kernel, address)] +=
			passes;
	}
}

static bool has_atomics(const struct kernel *kernel)
{
	for_each_value(value, kernel) {
		if (value->op == OP_ATOMIC && value->space != SPACE_LOCAL)
			return true;
	}
	return false;
}

void find_hot_spots(struct traffic *traffic, const struct group_sample *sample,
		    const struct machine *machine)
{
	const struct kernel *kernel = machine->kernel;
	const uint32_t groups = has_atomics(kernel) ? MIN(sample->traced, UINT16_MAX) : 0;
	struct atomic_walk walk = { machine, traffic,
				    .passes = xcalloc(kernel->region_count, sizeof(double)) };

	for (uint32_t i = 1; i < kernel->region_count; i++)
		traffic[i].slices = fmax(traffic[i].span / SLICE_BYTES, 1);
	while (walk.group < groups)
		trace_visit(&sample->groups[walk.group++], machine, count_passes, &walk);
	for (size_t i = 0; i < walk.stretches.size; i++) {
		const struct map_entry *entry = &walk.stretches.entries[i];
		const union stretch stretch = { entry->value };
		uint32_t region;

		if (stretch.groups < 2 || 2 * stretch.groups <= walk.group)
			continue;
		region = traffic_index(traffic, kernel, entry->key * SLICE_BYTES);
		traffic[region].slices = fmin(traffic[region].slices,
					      walk.passes[region] / stretch.passes);
	}
	map_free(&walk.stretches);
	free(walk.passes);
}
