// SPDX-License-Identifier: GPL-2.0
/* The bytes that a whole launch moves, as scaled up from one core's sample, and their time. */
#include "sim/sketch.h"

#define CORES 8
#define GROUP 256
#define KI UINT64_C(1024)
#define MI (KI * KI)
#define ITEMS (4 * MI)

static struct prediction prediction;

static int start(void **state)
{
	start_sketch(state);
	gpu.cores = CORES;
	gpu.clock_mhz = 1000;
	gpu.l1_bytes = 32 * KI;
	gpu.l1_write_back = false;
	gpu.l2_bytes = MI;
	gpu.l2_usable = 1;
	gpu.l2_stays_warm = false;
	gpu.l2_core_read_bytes = 128;
	gpu.l2_core_write_bytes = 128;
	gpu.l2_read_bytes = 4096;
	gpu.l2_write_bytes = 4096;
	gpu.l2_read_requests = 64;
	gpu.l2_write_requests = 64;
	gpu.dram_gb_per_s = 4;
	gpu.dram_scatter_cost = 1;
	gpu.dram_mixed_cost = 1;
	launch.global[0] = ITEMS;
	launch.local[0] = GROUP;
	return 0;
}

static uint32_t item(void)
{
	return emit(
		(struct value){ .op = OP_ID, .bits = 32, .variant = ID_GLOBAL, ARGS(number(0)) });
}

/* The address of word (item * @stride) % @words of a new buffer. */
static uint32_t walk(uint64_t words, int64_t stride)
{
	uint32_t index = apply(OP_MUL, item(), number(stride));

	index = apply(OP_UREM, index, number((int64_t)words));
	return element(buffer(SPACE_GLOBAL, words), index);
}

/* Into the scratchpad, which no cache sees. */
static void fetch(uint32_t address)
{
	uint32_t word = load(address);

	store(buffer(SPACE_LOCAL, 1), word);
}

static void simulate(void)
{
	predict_sketch(&prediction);
}

static double l2_read_bytes(void)
{
	return prediction.totals[TALLY_LOOKUPS + CACHE_L2] * gpu.sector_bytes;
}

static void a_stream_is_read_once_at_the_bandwidth_of_dram(void **state __maybe_unused)
{
	fetch(walk(ITEMS, 1));
	simulate();
	assert_near(l2_read_bytes(), 4 * ITEMS, 0.02);
	assert_near(dram_read_bytes(&prediction), 4 * ITEMS, 0.05);
	assert_near(prediction.totals[TALLY_DRAM_WRITTEN], 0, 0);
	assert_near(prediction.cycles, 4 * ITEMS / gpu.dram_gb_per_s, 0.1);
	assert_string_equal(prediction.bottleneck, "dram");
}

static void a_stride_moves_whole_sectors_and_whole_bursts(void **state __maybe_unused)
{
	gpu.dram_burst_bytes = 64;
	fetch(walk(32 * ITEMS, 32));
	simulate();
	assert_near(l2_read_bytes(), 32 * ITEMS, 0.02);
	assert_near(dram_read_bytes(&prediction), 64 * ITEMS, 0.05);
}

static void whole_sectors_are_written_without_a_read(void **state __maybe_unused)
{
	store(walk(ITEMS, 1), number(0));
	simulate();
	assert_near(prediction.totals[TALLY_DRAM_WRITTEN], 4 * ITEMS, 0.05);
	assert_near(dram_read_bytes(&prediction), 0, 0);
}

static void writes_with_gaps_must_read_the_rest(void **state __maybe_unused)
{
	store(walk(4 * ITEMS, 4), number(0));
	simulate();
	assert_near(prediction.totals[TALLY_DRAM_WRITTEN], 16 * ITEMS, 0.05);
	assert_near(dram_read_bytes(&prediction), 16 * ITEMS, 0.05);
}

static void a_small_table_stays_in_each_cores_l1(void **state __maybe_unused)
{
	fetch(walk(GROUP, 1));
	simulate();
	assert_true(l2_read_bytes() < 0.05 * 4 * ITEMS);
	assert_true(dram_read_bytes(&prediction) < 0.01 * 4 * ITEMS);
}

static void a_table_that_fits_the_l2_comes_from_dram_about_once(void **state __maybe_unused)
{
	fetch(walk(64 * KI, 1));
	simulate();
	assert_true(l2_read_bytes() > 0.5 * 4 * ITEMS);
	assert_true(dram_read_bytes(&prediction) < 0.05 * 4 * ITEMS);
}

static void a_table_of_eight_times_the_l2_comes_from_dram_each_time(void **state __maybe_unused)
{
	fetch(walk(2 * MI, 1));
	simulate();
	assert_near(dram_read_bytes(&prediction), 4 * ITEMS, 0.25);
}

static void a_warm_l2_that_holds_it_all_sets_the_time_itself(void **state __maybe_unused)
{
	gpu.l2_stays_warm = true;
	gpu.l2_bytes = 64 * MI;
	gpu.l2_read_bytes = 16;
	fetch(walk(ITEMS, 1));
	simulate();
	assert_near(dram_read_bytes(&prediction), 0, 0);
	assert_near(prediction.cycles, 4.0 * ITEMS / 16, 0.1);
	assert_string_equal(prediction.bottleneck, "l2");
}

/* Each core's port moves 128 bytes a cycle, and the L2 only 16 for all eight. */
static void a_cores_port_is_not_charged_for_the_shared_l2(void **state __maybe_unused)
{
	gpu.l2_stays_warm = true;
	gpu.l2_bytes = 64 * MI;
	gpu.l2_write_bytes = 16;
	store(walk(ITEMS, 1), number(0));
	simulate();
	assert_near(prediction.cycles, 4.0 * ITEMS / 16, 0.1);
	assert_near(prediction.utilisation[RESOURCE_L2_WRITE], 16.0 / CORES / 128, 0.1);
	assert_string_equal(prediction.bottleneck, "l2");
}

/* Little's law: each core has one line on its way at a time. */
static void one_warp_a_core_waits_out_each_miss(void **state __maybe_unused)
{
	gpu.l2_stays_warm = true;
	gpu.l2_bytes = 64 * MI;
	gpu.l2_latency = 2000;
	gpu.max_groups = 1;
	launch.local[0] = WARP;
	fetch(walk(ITEMS, 1));
	simulate();
	assert_near(prediction.cycles, 2000.0 * ITEMS / WARP / CORES, 0.05);
	assert_string_equal(prediction.bottleneck, "memory_latency");
}

int main(void)
{
#define memory_test(name) cmocka_unit_test_setup(name, start)
	const struct CMUnitTest tests[] = {
		memory_test(a_stream_is_read_once_at_the_bandwidth_of_dram),
		memory_test(a_stride_moves_whole_sectors_and_whole_bursts),
		memory_test(whole_sectors_are_written_without_a_read),
		memory_test(writes_with_gaps_must_read_the_rest),
		memory_test(a_small_table_stays_in_each_cores_l1),
		memory_test(a_table_that_fits_the_l2_comes_from_dram_about_once),
		memory_test(a_table_of_eight_times_the_l2_comes_from_dram_each_time),
		memory_test(a_warm_l2_that_holds_it_all_sets_the_time_itself),
		memory_test(a_cores_port_is_not_charged_for_the_shared_l2),
		memory_test(one_warp_a_core_waits_out_each_miss),
	};

	return cmocka_run_group_tests_name("sim_memory", tests, NULL, NULL);
}
