// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "sim/grid.h"
#include "sim/sketch.h"

static struct grid grid;

static int plan(uint64_t groups, uint64_t items, unsigned int registers, uint64_t local_bytes)
{
	launch.global[0] = groups * items;
	launch.local[0] = items;
	kernel->registers = registers;
	kernel->local_bytes = local_bytes;
	return grid_plan(&grid, kernel, &gpu);
}

#define assert_resident(status, groups, reason)          \
	do {                                             \
		assert_int_equal(status, 0);             \
		assert_int_equal(grid.resident, groups); \
		assert_string_equal(grid.limit, reason); \
	} while (0)

/* A core has 2048 threads, 32 groups, 65536 registers and 64 KiB of local memory. */
static void the_least_of_the_limits_is_named(void **state __maybe_unused)
{
	assert_resident(plan(1000, 256, 16, 0), 8, "threads");
	assert_resident(plan(1000, 32, 16, 0), 32, "work-groups");
	assert_resident(plan(1000, 256, 64, 0), 4, "registers");
	assert_resident(plan(1000, 256, 64, 20000), 3, "local memory");
	gpu.cores = 10;
	assert_resident(plan(11, 256, 64, 20000), 2, "grid");
}

static void part_of_a_warp_takes_a_whole_one(void **state __maybe_unused)
{
	assert_resident(plan(1000, 65, 16, 0), 64 / 3, "threads");
	assert_int_equal(grid.group_warps, 3);
}

static void registers_are_given_in_steps(void **state __maybe_unused)
{
	gpu.register_step = 32;
	assert_resident(plan(1000, 128, 32, 0), 16, "threads");
	assert_resident(plan(1000, 128, 33, 0), 8, "registers");
}

/* 16384 registers hold 12 warps of 40, although 65536 would hold 51. */
static void each_scheduler_has_its_own_registers(void **state __maybe_unused)
{
	gpu.schedulers = 4;
	assert_resident(plan(1000, 64, 40, 0), 4 * 12 / 2, "registers");
}

static void local_memory_limits_only_a_scratchpad(void **state __maybe_unused)
{
	assert_resident(plan(1000, 128, 16, 16384), 4, "local memory");
	gpu.local_reserved_bytes = 1024;
	assert_resident(plan(1000, 128, 16, 16384), 3, "local memory");
	gpu.local_bytes = 0;
	assert_resident(plan(1000, 128, 16, 16384), 16, "threads");
}

static void a_launch_that_the_gpu_would_refuse_is_refused(void **state __maybe_unused)
{
	assert_int_equal(plan(1, 1025, 16, 0), -1);
	assert_error("at most 1024 work-items");
	assert_int_equal(plan(1, 32, 16, 49153), -1);
	assert_error("49153 bytes of local memory");
	memcpy(kernel->required_size, (uint64_t[]){ 64, 1, 1 }, sizeof(kernel->required_size));
	assert_int_equal(plan(1, 32, 16, 0), -1);
	assert_error("requires [64, 1, 1]");
}

static void an_omitted_size_is_the_required_one_or_divides_the_grid(void **state __maybe_unused)
{
	launch = (struct manifest){ .dimensions = 2, .global = { 20, 77, 1 } };
	gpu.default_group_items = 200;
	assert_int_equal(grid_plan(&grid, kernel, &gpu), 0);
	assert_memory_equal(grid.local, ((uint64_t[]){ 20, 7, 1 }), sizeof(grid.local));
	assert_int_equal(grid.group_count, 11);
	memcpy(kernel->required_size, (uint64_t[]){ 4, 11, 1 }, sizeof(kernel->required_size));
	assert_int_equal(grid_plan(&grid, kernel, &gpu), 0);
	assert_int_equal(grid.group_count, 5 * 7);
}

static void a_group_at_the_edge_counts_whole(void **state __maybe_unused)
{
	launch.global[0] = 2 * WARP + 1;
	assert_int_equal(grid_plan(&grid, kernel, &gpu), 0);
	assert_int_equal(grid.group_count, 3);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sketch_test(the_least_of_the_limits_is_named),
		sketch_test(part_of_a_warp_takes_a_whole_one),
		sketch_test(registers_are_given_in_steps),
		sketch_test(each_scheduler_has_its_own_registers),
		sketch_test(local_memory_limits_only_a_scratchpad),
		sketch_test(a_launch_that_the_gpu_would_refuse_is_refused),
		sketch_test(an_omitted_size_is_the_required_one_or_divides_the_grid),
		sketch_test(a_group_at_the_edge_counts_whole),
	};

	return cmocka_run_group_tests_name("sim_grid", tests, NULL, NULL);
}
