// SPDX-License-Identifier: GPL-2.0
/*
 * A region's footprint is the number of its bytes that have been touched. It grows as groups run,
 * by what each adds to its neighbours', and adjacent groups in the sample give that rate. The L2
 * holds the data of as many recent groups as it takes for all footprints together to fill it. At
 * that point, the slope of a region's footprint is what each further group must fetch from DRAM.
 * This is Denning's working set.
 */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "sim/map.h"
#include "sim/timing/footprint.h"
#include "sim/timing/hot_spots.h"

#define PAGE_BYTES 1024
/*
 * Data stays in the L2 between launches if it is smaller than the L2 by this fraction, and does not
 * if it is larger by as much. In between, a part of it stays.
 */
#define WARM_MARGIN 0.11
/* Restoring a buffer that a launch updates pushes others out, as if it were this much larger. */
#define RESTORED_COST 0.2
/* Written data that is still in an L2 which stays warm, as a part of its size, is not waited for. */
#define LEFT_DIRTY 0.2
/* A table is read this many times over before it counts as reused. */
#define REUSED 4

/* How the walked groups use one region. The first five are bytes, weighted as the traces are. */
struct usage {
	double new_to_group, new_to_wave, requested, written, new_written;
	double bursts, pages;
	uint64_t lowest, highest;
};

/* A walk visits every access of some groups' traces in order, and sums a usage for each region. */
struct trace_walk {
	const struct machine *machine;
	const struct traffic *traffic; /* NULL counts each access for the buffer that it names */
	struct usage *usages;
	struct map bursts, pages;
	bool counts_bursts;
	uint32_t group, wave; /* counted from 1 */
	double weight; /* of the group being walked */
};

/* How a region's footprint grows: from @per_group bytes for one group, up to @limit. */
struct growth {
	double per_group, limit;
	double added[DIMENSIONS]; /* what a neighbour adds, as a share of @per_group */
	bool revisits; /* groups return to its lines in no order that neighbours show */
	double copies; /* how much room a byte of it takes in the L2 */
};

/* Which group and wave last touched a burst of DRAM. */
struct burst_use {
	uint32_t group : 31, dirty : 1;
	uint32_t wave;
};

static void count_burst(struct trace_walk *walk, struct usage *usage, uint64_t address,
			double weight, bool writes)
{
	const unsigned int burst = walk->machine->gpu->dram_burst_bytes;
	union {
		uint64_t bits;
		struct burst_use last;
	} *entry = (void *)map_at(&walk->bursts, address / burst);
	struct burst_use *last = &entry->last;

	if (!entry->bits) {
		usage->bursts++;
		usage->pages += !(*map_at(&walk->pages, address / PAGE_BYTES))++;
	}
	if (last->wave != walk->wave)
		usage->new_to_wave += weight * burst;
	if (last->group != walk->group) {
		usage->new_to_group += weight * burst;
		last->dirty = false;
	}
	if (writes && !last->dirty)
		usage->new_written += weight * burst;
	*last = (struct burst_use){ walk->group, last->dirty || writes, walk->wave };
}

static void count_access(void *context, const struct traced_access *at)
{
	struct trace_walk *walk = context;
	const struct access *access = at->access;
	const struct value *value = at->value;
	const double weight = walk->weight * at->weight;
	const struct kernel *kernel = walk->machine->kernel;
	const struct profile *gpu = walk->machine->gpu;
	const bool writes = has_effect(value);
	const unsigned int per_burst = gpu->dram_burst_bytes / gpu->sector_bytes;

	for (uint32_t i = 0; i < access->touch_count; i++) {
		struct touch touch = at->touches[i];
		uint64_t address = (uint64_t)touch.line * gpu->line_bytes;
		uint32_t region = walk->traffic ?
					  traffic_index(walk->traffic, kernel, address) :
					  region_accessed(kernel, value, address) - kernel->regions;
		struct usage *usage = &walk->usages[region];

		usage->lowest = MIN(usage->lowest ?: UINT64_MAX, address);
		usage->highest = MAX(usage->highest, address + gpu->line_bytes);
		usage->requested += i ? 0 : weight * access->bytes;
		usage->written += i || !writes ? 0 : weight * access->bytes;
		for (unsigned int left = walk->counts_bursts ? touch.sectors : 0; left;
		     left >>= per_burst) {
			if (left & low_bits(per_burst))
				count_burst(walk, usage, address, weight, writes);
			address += gpu->dram_burst_bytes;
		}
	}
}

static void walk_group(struct trace_walk *walk, const struct group_trace *group)
{
	walk->group++;
	trace_visit(group, walk->machine, count_access, walk);
}

/* The walk is weighted so that the usages are those of the grid's mean group. */
static void walk_sample(struct trace_walk *walk, const struct group_sample *sample,
			const struct grid *grid)
{
	double work = 0;

	for (uint32_t i = 0; i < sample->traced; i++)
		work += sample->groups[i].work;
	walk->weight = sample->mean_work / work;
	for (uint32_t i = 0; i < sample->traced; i++) {
		walk->wave += i % grid->resident == 0;
		walk_group(walk, &sample->groups[i]);
	}
}

static struct trace_walk begin_walk(const struct machine *machine, const struct traffic *traffic,
				    bool counts_bursts)
{
	return (struct trace_walk){ .machine = machine,
				    .traffic = traffic,
				    .counts_bursts = counts_bursts,
				    .wave = 1,
				    .weight = 1,
				    .usages = xcalloc(machine->kernel->region_count,
						      sizeof(struct usage)) };
}

static void end_walk(struct trace_walk *walk)
{
	map_free(&walk->bursts);
	map_free(&walk->pages);
	free(walk->usages);
}

static void compare_neighbours(const struct group_sample *sample, const struct machine *machine,
			       int dimension, struct growth *curves, struct traffic *traffic)
{
	struct trace_walk walk = begin_walk(machine, traffic, true);
	uint32_t regions = machine->kernel->region_count;

	for (uint32_t n = 0; n < sample->neighbour_count[dimension]; n++) {
		walk_group(&walk, &sample->neighbours[dimension][n]);
		for (uint32_t i = 0; !n && i < regions; i++) {
			walk.usages[i].new_to_group = 0;
			walk.usages[i].new_to_wave = 0;
		}
	}
	for (uint32_t i = 0; i < regions; i++) {
		const struct usage *usage = &walk.usages[i];

		curves[i].added[dimension] = usage->new_to_group > 0 ?
						     usage->new_to_wave / usage->new_to_group :
						     1;
		if (!dimension)
			traffic[i].scattered = usage->bursts < 1.5 * usage->pages &&
					       curves[i].added[0] > 0.9;
	}
	end_walk(&walk);
}

/* Returns the footprint of the first @groups to be dispatched, ignoring the region's size. */
static double unlimited(const struct growth *curve, const struct grid *grid, double groups)
{
	double bytes = curve->per_group;

	for (int i = 0; i < DIMENSIONS; i++) {
		bytes *= 1 + (fmin(fmax(groups, 1), (double)grid->groups[i]) - 1) * curve->added[i];
		groups /= (double)grid->groups[i];
	}
	return bytes;
}

static double footprint(const struct growth *curve, const struct grid *grid, double groups)
{
	double bytes = unlimited(curve, grid, groups);

	return curve->revisits ? curve->limit * -expm1(-bytes / curve->limit) :
				 fmin(bytes, curve->limit);
}

static double working_set(const struct growth *curves, uint32_t count, const struct grid *grid,
			  double groups)
{
	double bytes = 0;

	for (uint32_t i = 1; i < count; i++)
		bytes += curves[i].copies * footprint(&curves[i], grid, groups);
	return bytes;
}

/* Returns how many groups run before the L2 has evicted the data of the first. */
static double groups_remembered(const struct growth *curves, uint32_t count,
				const struct grid *grid, double capacity)
{
	double low = 1, high = (double)grid->group_count;

	for (int i = 0; i < 32; i++) {
		double middle = sqrt(low * high);

		if (working_set(curves, count, grid, middle) > capacity)
			high = middle;
		else
			low = middle;
	}
	return high;
}

/*
 * Returns the bytes of the region that a group fetches from DRAM. The L2 holds the data of
 * @remembered groups, and @together groups run at once on the whole GPU.
 */
static double fetched_by_group(const struct growth *curve, const struct grid *grid,
			       double remembered, double together)
{
	double all = (double)grid->group_count, high = fmin(1.25 * remembered, all),
	       low = 0.64 * high;
	double once = fmin(unlimited(curve, grid, all), curve->limit) / all;

	/* Groups that run in step share what they fetch, but not if they return to it at random. */
	if (remembered <= together && !curve->revisits)
		return fmax(once, footprint(curve, grid, together) / together);
	if (remembered >= all)
		return once;
	return fmax(once,
		    (footprint(curve, grid, high) - footprint(curve, grid, low)) / (high - low));
}

/* An L2 that has several parts keeps a copy of a line in each part whose cores use it. */
static double count_copies(const struct growth *curve, const struct usage *usage,
			   const struct grid *grid, const struct profile *gpu)
{
	const double all = (double)grid->group_count;
	const double sharers = curve->per_group * all / fmax(footprint(curve, grid, all), 1);
	const bool is_updated = usage->written > 0 && usage->written < usage->requested;

	return 1 + (gpu->l2_shared_cost - 1) * (1 - exp2(1 - fmax(sharers, 1))) +
	       (is_updated && gpu->l2_stays_warm ? RESTORED_COST : 0);
}

/* Returns a curve for each region. @together groups run at once on the whole GPU. */
static struct growth *find_curves(const struct group_sample *sample, const struct trace_walk *walk,
				  const struct grid *grid, struct traffic *traffic, double together)
{
	const struct kernel *kernel = walk->machine->kernel;
	struct growth *curves = xcalloc(kernel->region_count, sizeof(*curves));

	for (int i = 0; i < DIMENSIONS; i++)
		compare_neighbours(sample, walk->machine, i, curves, traffic);
	for (uint32_t i = 1; i < kernel->region_count; i++) {
		struct growth *curve = &curves[i];

		if (is_per_slot(kernel->regions[i].space)) {
			*curve = (struct growth){
				traffic[i].span, traffic[i].span * together, { 1, 1, 1 }, false, 1
			};
			continue;
		}
		curve->per_group = walk->usages[i].new_to_group;
		curve->limit = traffic[i].span;
		curve->revisits = unlimited(curve, grid, (double)grid->group_count) >
				  1.5 * traffic[i].span;
		curve->copies = count_copies(curve, &walk->usages[i], grid, walk->machine->gpu);
	}
	return curves;
}

static void find_dram_shares(const struct group_sample *sample, const struct trace_walk *walk,
			     const struct grid *grid, struct traffic *traffic)
{
	const struct kernel *kernel = walk->machine->kernel;
	const struct profile *gpu = walk->machine->gpu;
	const double all = (double)grid->group_count,
		     together = fmin(all, (double)grid->resident * gpu->cores);
	const double capacity = gpu->l2_usable * gpu->l2_bytes;
	struct growth *curves = find_curves(sample, walk, grid, traffic, together);
	const double remembered = groups_remembered(curves, kernel->region_count, grid, capacity);
	double cold, written = 0;

	cold = (working_set(curves, kernel->region_count, grid, all) / capacity - 1 + WARM_MARGIN) /
	       (2 * WARM_MARGIN);
	cold = gpu->l2_stays_warm ? fmin(fmax(cold, 0), 1) : 1;
	for (uint32_t i = 1; i < kernel->region_count; i++) {
		traffic[i].in_l2 = curves[i].copies * footprint(&curves[i], grid, all);
		written += walk->usages[i].written > 0 ? footprint(&curves[i], grid, all) : 0;
	}
	for (uint32_t i = 1; i < kernel->region_count; i++) {
		const struct usage *usage = &walk->usages[i];
		double fetched = fetched_by_group(&curves[i], grid, remembered, together);

		if (usage->new_to_wave == 0)
			continue;
		traffic[i].dram_share = cold * fmin(fetched / usage->new_to_wave, 1);
		traffic[i].needs_fill = usage->written <
					0.75 * usage->new_written * fetched / curves[i].per_group;
		if (gpu->l2_stays_warm && usage->written >= usage->requested &&
		    !traffic[i].needs_fill)
			traffic[i].dram_share *= 1 - fmin(LEFT_DIRTY * gpu->l2_bytes / written, 1);
		if (is_per_slot(kernel->regions[i].space))
			traffic[i].dram_share = fmax(1 - remembered / together, 0);
	}
	free(curves);
}

uint64_t l1_capacity(const struct machine *machine, const struct grid *grid)
{
	const struct profile *gpu = machine->gpu;
	uint64_t local = machine->kernel->local_bytes;

	local = local && gpu->local_bytes ? (local + gpu->local_reserved_bytes) * grid->resident :
					    0;
	return MAX(gpu->l1_bytes - MIN(local, gpu->l1_bytes), gpu->l1_bytes / 10);
}

/*
 * Finds the small tables that stay in the L1. A loop's window may see only the first use of each of
 * their lines, and would take every access for a miss.
 */
static void find_small_tables(const struct group_sample *sample, const struct trace_walk *walk,
			      const struct grid *grid, struct traffic *traffic)
{
	const struct kernel *kernel = walk->machine->kernel;
	double room = (double)l1_capacity(walk->machine, grid) / 2;

	for (uint32_t i = 1; i < kernel->region_count; i++) {
		double requested = walk->usages[i].requested * (double)sample->per_core;
		double size = traffic[i].span *
			      (is_per_slot(kernel->regions[i].space) ? grid->resident : 1);

		traffic[i].stays_in_l1 = size <= room && requested >= REUSED * size;
		room -= traffic[i].stays_in_l1 ? size : 0;
	}
}

static bool may_reach_dram(const struct machine *machine, const struct grid *grid)
{
	const struct profile *gpu = machine->gpu;
	double bytes = (double)machine->kernel->private_bytes * grid->group_items * grid->resident *
		       gpu->cores;

	for (uint32_t i = 1; i < machine->kernel->region_count; i++)
		bytes += (double)region_own_bytes(machine->kernel, i);
	return !gpu->l2_stays_warm || (gpu->l2_shared_cost + RESTORED_COST) * bytes >
					      (1 - WARM_MARGIN) * gpu->l2_usable * gpu->l2_bytes;
}

static bool shares_allocations(const struct kernel *kernel)
{
	for (uint32_t i = 1; i < kernel->region_count; i++) {
		if (kernel->regions[i].next_shared)
			return true;
	}
	return false;
}

/* Whether region @index begins to be used where no other region is. The first one wins a tie. */
static bool starts_part(const struct usage *usages, uint32_t count, uint32_t index)
{
	const uint64_t start = usages[index].lowest;

	for (uint32_t i = 1; i < count; i++) {
		if (start < usages[i].highest &&
		    (usages[i].lowest < start || (usages[i].lowest == start && i < index)))
			return false;
	}
	return true;
}

/*
 * An inference engine may keep all its tensors in one allocation, and pass that for each. Their
 * footprints grow in different ways, so only those whose addresses overlap are taken as one.
 */
static void divide_allocations(struct traffic *traffic, const struct group_sample *sample,
			       const struct machine *machine, const struct grid *grid)
{
	const uint32_t count = machine->kernel->region_count;
	struct trace_walk walk;

	if (!shares_allocations(machine->kernel))
		return;
	walk = begin_walk(machine, NULL, false);
	walk_sample(&walk, sample, grid);
	if (sample->light)
		walk_sample(&walk, sample->light, grid);
	for (int i = 0; i < 2; i++)
		walk_group(&walk, &sample->ends[i]);
	for (uint32_t i = 1; i < count; i++)
		traffic[i].part_start = starts_part(walk.usages, count, i) ? walk.usages[i].lowest :
									     0;
	end_walk(&walk);
}

struct traffic *find_traffic(const struct group_sample *sample, const struct machine *machine,
			     const struct grid *grid)
{
	struct traffic *traffic = xcalloc(machine->kernel->region_count, sizeof(*traffic));
	struct trace_walk walk = begin_walk(machine, traffic, may_reach_dram(machine, grid)),
			  ends = begin_walk(machine, traffic, false);

	divide_allocations(traffic, sample, machine, grid);
	walk_sample(&walk, sample, grid);
	if (sample->light)
		walk_sample(&walk, sample->light, grid);
	for (int i = 0; i < 2; i++)
		walk_group(&ends, &sample->ends[i]);
	for (uint32_t i = 1; i < machine->kernel->region_count; i++) {
		const struct usage *a = &walk.usages[i], *b = &ends.usages[i];

		traffic[i].span = (double)(MAX(a->highest, b->highest) -
					   MIN(a->lowest ?: b->lowest, b->lowest ?: a->lowest));
	}
	find_small_tables(sample, &walk, grid, traffic);
	find_hot_spots(traffic, sample, machine);
	if (walk.counts_bursts)
		find_dram_shares(sample, &walk, grid, traffic);
	end_walk(&walk);
	end_walk(&ends);
	return traffic;
}
