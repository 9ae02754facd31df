// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "sim/grid.h"

/* Like a driver, this takes the largest sizes that divide the grid, the first dimension first. */
static void choose_local(uint64_t *local, const uint64_t *global, uint64_t room)
{
	for (int i = 0; i < DIMENSIONS; i++) {
		local[i] = MIN(room, global[i]);
		while (global[i] % local[i])
			local[i]--;
		room /= local[i];
	}
}

/* Each scheduler has its own share of the registers. */
static unsigned int warps_by_registers(unsigned int registers, const struct profile *gpu)
{
	unsigned int per_warp = roundup(MAX(registers, 1U), gpu->register_step) * gpu->warp_width;

	return gpu->register_file / gpu->schedulers / per_warp * gpu->schedulers;
}

unsigned int most_registers_at_same_occupancy(unsigned int registers, const struct profile *gpu)
{
	unsigned int threads = warps_by_registers(registers, gpu) * gpu->warp_width,
		     step = gpu->register_step;

	return threads ? gpu->register_file / threads / step * step :
			 roundup(MAX(registers, 1U), step);
}

static int size_groups(struct grid *grid, const struct kernel *kernel, const struct profile *gpu)
{
	const struct manifest *manifest = kernel->manifest;
	const uint64_t *required = kernel->required_size;

	if (manifest->has_local)
		memcpy(grid->local, manifest->local, sizeof(grid->local));
	else if (*required)
		memcpy(grid->local, required, sizeof(grid->local));
	else
		choose_local(grid->local, manifest->global,
			     MIN(MIN(gpu->default_group_items,
				     (unsigned int)kernel->driver.max_group ?: UINT32_MAX),
				 MAX(warps_by_registers(kernel->registers, gpu), 1U) *
					 gpu->warp_width));
	if (*required && memcmp(grid->local, required, sizeof(grid->local)) != 0)
		return fail("local: the kernel requires [%" PRIu64 ", %" PRIu64 ", %" PRIu64 "]",
			    required[0], required[1], required[2]);
	if ((double)grid->local[0] * (double)grid->local[1] * (double)grid->local[2] >
	    gpu->max_group_items)
		return fail("local: a work-group on %s has at most %u work-items", gpu->name,
			    gpu->max_group_items);
	grid->group_items = grid->local[0] * grid->local[1] * grid->local[2];
	grid->group_warps = howmany(grid->group_items, gpu->warp_width);
	grid->group_count = 1;
	for (int i = 0; i < DIMENSIONS; i++) {
		grid->groups[i] = howmany(manifest->global[i], grid->local[i]);
		grid->group_count *= grid->groups[i];
	}
	return 0;
}

static void limit_to(struct grid *grid, uint64_t groups, const char *reason)
{
	if (groups < grid->resident) {
		grid->resident = groups;
		grid->limit = reason;
	}
}

int grid_plan(struct grid *grid, const struct kernel *kernel, const struct profile *gpu)
{
	if (size_groups(grid, kernel, gpu))
		return -1;
	if (kernel->local_bytes > gpu->max_local_bytes)
		return fail("the kernel needs %" PRIu64 " bytes of local memory, and %s allows %u",
			    kernel->local_bytes, gpu->name, gpu->max_local_bytes);
	grid->resident = gpu->max_threads / gpu->warp_width / grid->group_warps;
	grid->limit = "threads";
	limit_to(grid, gpu->max_groups, "work-groups");
	limit_to(grid, warps_by_registers(kernel->registers, gpu) / grid->group_warps, "registers");
	if (gpu->local_bytes && kernel->local_bytes)
		limit_to(grid, gpu->local_bytes / (kernel->local_bytes + gpu->local_reserved_bytes),
			 "local memory");
	limit_to(grid, howmany(grid->group_count, gpu->cores), "grid");
	/* A group that does not fit is timed as if it did. grid_check_start() tells of it. */
	grid->resident = MAX(grid->resident, 1U);
	return 0;
}

unsigned int most_registers_in_group(const struct grid *grid, const struct profile *gpu)
{
	unsigned int lanes = howmany(grid->group_warps, gpu->schedulers) * gpu->warp_width;

	return gpu->register_file / gpu->schedulers / lanes / gpu->register_step *
	       gpu->register_step;
}

int grid_check_start(const struct grid *grid, const struct kernel *kernel,
		     const struct profile *gpu)
{
	unsigned int allowed = most_registers_in_group(grid, gpu);

	/* A compiler that knows the group's size keeps to the registers that it allows. */
	if (kernel->registers > allowed && (kernel->registers_given || !*kernel->required_size))
		return fail("groups of %u allow %u registers on %s, and the kernel needs %s%u",
			    grid->group_items, allowed, gpu->name,
			    kernel->registers_given ? "" : "about ", kernel->registers);
	if (kernel->driver.max_group && grid->group_items > kernel->driver.max_group)
		return fail("the driver allows this kernel groups of %" PRIu64 ", and not %u",
			    kernel->driver.max_group, grid->group_items);
	if (gpu->max_group_depth && grid->local[2] > gpu->max_group_depth)
		return fail("a work-group on %s is at most %u deep", gpu->name,
			    gpu->max_group_depth);
	if (gpu->local_bytes && kernel->local_bytes &&
	    kernel->local_bytes + gpu->local_reserved_bytes > gpu->local_bytes)
		return fail("a group needs %" PRIu64 " bytes of local memory, and a core has %u",
			    kernel->local_bytes + gpu->local_reserved_bytes, gpu->local_bytes);
	return 0;
}
