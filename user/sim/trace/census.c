// SPDX-License-Identifier: GPL-2.0
/*
 * Groups mostly differ at the grid's edges, where a kernel checks its bounds. So each dimension is
 * cut into its first group, its last, and those between, which makes up to 27 zones. A few groups
 * of each zone are traced, and stand for the zone. If they agree, the result has no error.
 */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "sim/random.h"
#include "sim/trace/census.h"
#include "sim/trace/sampler.h"

#define ZONES 27
#define MAX_ZONE_SAMPLES 32
#define LOOP_BUDGET 512
/* The error is this many standard errors of a zone's mean. */
#define STANDARD_ERRORS 3

/* A box of @count groups. */
struct zone {
	uint64_t first[DIMENSIONS], size[DIMENSIONS];
	uint64_t count;
};

/* Of the bytes that the traced groups of one zone store in one region. */
struct stored_sums {
	double bytes, squares;
};

/* Each digit of @number, in base 3, chooses one dimension's part. The zone may be empty. */
static struct zone find_zone(const struct grid *grid, unsigned int number)
{
	struct zone zone = { .count = 1 };

	for (int i = 0; i < DIMENSIONS; i++, number /= 3) {
		const uint64_t groups = grid->groups[i];
		const uint64_t edges[] = { 0, 1, MAX(groups - 1, 1U), groups };

		zone.first[i] = edges[number % 3];
		zone.size[i] = edges[number % 3 + 1] - zone.first[i];
		zone.count *= zone.size[i];
	}
	return zone;
}

/* The samples are the zone's first group, its last, and one from each equal part between. */
static uint64_t choose_group(const struct grid *grid, const struct zone *zone, uint64_t sample,
			     uint64_t samples)
{
	uint64_t position = sample, index = 0, stride = 1;

	if (sample && sample + 1 == samples)
		position = zone->count - 1;
	else if (sample && samples < zone->count)
		position = (uint64_t)(((double)sample + random_unit(sample)) / (double)samples *
				      (double)zone->count);
	for (int i = 0; i < DIMENSIONS; i++) {
		index += (zone->first[i] + position % zone->size[i]) * stride;
		position /= zone->size[i];
		stride *= grid->groups[i];
	}
	return index;
}

/* Returns NULL unless region @index is a buffer or an image of the manifest. */
static struct argument_census *entry_of(struct census *census, const struct kernel *kernel,
					uint32_t index)
{
	const struct argument *argument = kernel->regions[index].argument;

	if (!argument || !argument->contents.count)
		return NULL;
	return &census->arguments[argument - kernel->manifest->arguments];
}

static void add_group(struct census *census, struct stored_sums *sums, const struct kernel *kernel,
		      const struct group_trace *group)
{
	for (uint32_t i = 1; i < kernel->region_count; i++) {
		struct argument_census *entry = entry_of(census, kernel, i);
		const struct region_use *use = &group->uses[i];

		if (!entry)
			continue;
		entry->is_skipped |= !use->read.end;
		widen_range(&entry->use.read, use->read);
		widen_range(&entry->use.written, use->written);
		entry->use.is_extrapolated |= use->is_extrapolated;
		sums[i].bytes += use->stored;
		sums[i].squares += use->stored * use->stored;
	}
}

static void add_zone(struct argument_census *entry, struct stored_sums sums, double samples,
		     double groups)
{
	double mean = sums.bytes / samples,
	       variance = fmax(sums.squares / samples - mean * mean, 0);

	entry->use.stored += sums.bytes * groups / samples;
	if (samples < groups)
		entry->stored_error += STANDARD_ERRORS * sqrt(variance / samples) * groups;
}

/* A zone's share of the budget is its share of the groups, but both its ends are always traced. */
static uint64_t count_samples(const struct grid *grid, const struct zone *zone, uint64_t cost)
{
	double share = fmax((double)zone->count / (double)grid->group_count, 1.0 / ZONES);
	uint64_t affordable = (uint64_t)(share * EVALUATION_BUDGET / (double)(cost + 1));

	return MIN(zone->count, MAX(MIN(affordable, MAX_ZONE_SAMPLES), 2U));
}

static int count_zone(struct census *census, struct group_sampler *ctx, const struct zone *zone)
{
	const struct kernel *kernel = ctx->machine->kernel;
	struct stored_sums *sums = xcalloc(kernel->region_count, sizeof(*sums));
	uint64_t samples = 1;
	int err = 0;

	for (uint64_t i = 0; !err && i < samples; i++) {
		struct group_trace group;

		err = trace_limited(ctx, choose_group(ctx->grid, zone, i, samples), &group);
		if (!i)
			samples = count_samples(ctx->grid, zone, group.evaluations);
		add_group(census, sums, kernel, &group);
		trace_free(&group);
	}
	for (uint32_t i = 1; i < kernel->region_count; i++) {
		struct argument_census *entry = entry_of(census, kernel, i);

		if (entry)
			add_zone(entry, sums[i], (double)samples, (double)zone->count);
	}
	free(sums);
	return err;
}

int take_census(struct census *census, const struct machine *machine, const struct grid *grid,
		bool ignore_bounds)
{
	const struct kernel *kernel = machine->kernel;
	struct group_sampler ctx = {
		.machine = machine,
		.grid = grid,
		.tracer = tracer_new(machine, grid),
		.options = { .loop_budget = LOOP_BUDGET,
			     .ignore_bounds = ignore_bounds,
			     .notes_uses = true },
	};

	for (unsigned int i = 0; i < ZONES; i++) {
		const struct zone zone = find_zone(grid, i);

		if (zone.count && count_zone(census, &ctx, &zone))
			return -1;
	}
	census->is_rough = tracer_caveats(ctx.tracer).approximated;
	for (uint32_t i = 1; i < kernel->region_count; i++) {
		struct argument_census *entry = entry_of(census, kernel, i);

		if (!entry)
			continue;
		text_copy(entry->name, sizeof(entry->name), kernel->regions[i].name);
		census->is_rough |= kernel->regions[i].decides_at != 0;
	}
	census->argument_count = kernel->manifest->argument_count;
	census->is_taken = true;
	return 0;
}
