// SPDX-License-Identifier: GPL-2.0
/* A launch has a fixed start and end, so most tests take the cost of making a kernel longer. */
#include "sim/sketch.h"

#define LENGTH 100

static struct prediction prediction;

static double cycles_of(void (*sketch)(unsigned int length), unsigned int length)
{
	kernel = kernel_new();
	kernel->manifest = &launch;
	current = new_block();
	sketch(length);
	predict_sketch(&prediction);
	return prediction.cycles;
}

static double cycles_each(void (*sketch)(unsigned int length))
{
	double shorter = cycles_of(sketch, LENGTH);

	return (cycles_of(sketch, 2 * LENGTH) - shorter) / LENGTH;
}

static void launch_warps(uint64_t groups, uint64_t warps)
{
	launch.local[0] = warps * WARP;
	launch.global[0] = groups * warps * WARP;
}

static uint32_t real_of_lane(void)
{
	uint32_t lane = lane_id();

	return emit((struct value){ .op = OP_UTOF, .bits = 32, .real = true, ARGS(lane) });
}

static void one_chain(unsigned int length)
{
	keep(chain(OP_FADD, real_of_lane(), length));
}

static void four_chains(unsigned int length)
{
	uint32_t ends[4];

	for (int i = 0; i < 4; i++)
		ends[i] = chain(OP_FADD, real_of_lane(), length);
	for (int i = 0; i < 4; i++)
		keep(ends[i]);
}

static void chains_on_two_pipes(unsigned int length)
{
	uint32_t real = chain(OP_FADD, real_of_lane(), length);

	keep(chain(OP_ADD, lane_id(), length));
	keep(real);
}

static void a_dependent_chain_takes_the_latency_for_each(void **state __maybe_unused)
{
	gpu.latency[PIPE_FMA] = 7;
	assert_near(cycles_each(one_chain), 7, 0);
	assert_string_equal(prediction.bottleneck, "dependencies");
	assert_near(prediction.utilisation[PIPE_FMA], 1.0 / 7, 0.05);
}

static void independent_chains_overlap_up_to_the_pipes_rate(void **state __maybe_unused)
{
	gpu.latency[PIPE_FMA] = 10;
	assert_near(cycles_each(four_chains), 10, 0.01);
	gpu.interval[PIPE_FMA] = 4;
	assert_near(cycles_each(four_chains), 4 * 4, 0.01);
}

static void warps_hide_latency_until_the_pipe_is_full(void **state __maybe_unused)
{
	gpu.latency[PIPE_FMA] = 12;
	gpu.interval[PIPE_FMA] = 2;
	launch_warps(1, 3);
	assert_near(cycles_each(one_chain), 12, 0.01);
	launch_warps(1, 24);
	assert_near(cycles_each(one_chain), 24 * 2, 0.01);
	assert_string_equal(prediction.bottleneck, "fma");
}

static void each_scheduler_has_its_own_pipes(void **state __maybe_unused)
{
	gpu.interval[PIPE_FMA] = 2;
	gpu.schedulers = 4;
	launch_warps(1, 24);
	assert_near(cycles_each(one_chain), 6 * 2, 0.01);
}

static void two_pipes_share_the_issue_slots(void **state __maybe_unused)
{
	launch_warps(1, 16);
	assert_near(cycles_each(chains_on_two_pipes), 2 * 16, 0.02);
	assert_string_equal(prediction.bottleneck, "issue");
	gpu.issue_width = 2;
	assert_near(cycles_each(chains_on_two_pipes), 16, 0.1);
}

static void work_in_warp(int64_t warp, unsigned int length)
{
	uint32_t side = new_block(), join = new_block();

	branch(compare(apply(OP_LSHR, lane_id(), number(5)), EQUAL, number(warp)), side, join);
	one_chain(length);
	jump(join);
}

static void side_by_side(unsigned int length)
{
	work_in_warp(0, length);
	work_in_warp(1, length);
}

static void in_turn(unsigned int length)
{
	work_in_warp(0, length);
	barrier();
	work_in_warp(1, length);
}

static void barriers(unsigned int length)
{
	while (length--)
		barrier();
}

static void a_barrier_holds_a_warp_until_the_slowest_has_come(void **state __maybe_unused)
{
	gpu.latency[PIPE_FMA] = 10;
	launch_warps(1, 2);
	assert_near(cycles_each(side_by_side), 10, 0.01);
	assert_near(cycles_each(in_turn), 20, 0.01);
}

static void a_barrier_takes_its_latency(void **state __maybe_unused)
{
	gpu.barrier_latency = 25;
	assert_near(cycles_each(barriers), 25, 0);
	assert_string_equal(prediction.bottleneck, "barriers");
}

static void chase(enum space space, unsigned int length)
{
	uint32_t zeros = buffer(space, 1), link = number(0);

	while (length--)
		link = load(element(zeros, link));
	keep(link);
}

static void chase_global(unsigned int length)
{
	chase(SPACE_GLOBAL, length);
}

static void chase_local(unsigned int length)
{
	chase(SPACE_LOCAL, length);
}

/* The address and the pipe add a cycle or two. */
static void a_load_that_hits_takes_the_latency_of_its_memory(void **state __maybe_unused)
{
	gpu.l1_latency = 100;
	gpu.local_latency = 60;
	assert_in_range(cycles_each(chase_global), 100, 103);
	assert_string_equal(prediction.bottleneck, "memory_latency");
	assert_in_range(cycles_each(chase_local), 60, 63);
}

static void loop_of_ten(unsigned int iterations)
{
	uint32_t start = real_of_lane();
	struct counted loop = begin_loop(number(0), number(1));
	uint32_t sum = open_phi(start, 1), next = chain(OP_FADD, sum, 10);

	close_phi(sum, next, current);
	end_loop(loop, LESS, parameter(iterations));
	keep(next);
}

static void an_extrapolated_loop_takes_the_time_of_all_its_iterations(void **state __maybe_unused)
{
	gpu.latency[PIPE_FMA] = 20;
	assert_near(cycles_of(loop_of_ten, 100000000), 1e8 * 10 * 20, 0.01);
}

static void the_busiest_cores_waves_set_the_time(void **state __maybe_unused)
{
	double wave;

	gpu.latency[PIPE_FMA] = 40;
	gpu.cores = 10;
	gpu.max_groups = 2;
	wave = 40 * LENGTH;
	launch_warps(20, 1);
	assert_near(cycles_of(one_chain, LENGTH), wave, 0.02);
	launch_warps(21, 1);
	assert_near(cycles_of(one_chain, LENGTH), 2 * wave, 0.02);
	launch_warps(20000000, 1);
	assert_near(cycles_of(one_chain, LENGTH), 1e6 * wave, 0.02);
}

static void time_is_the_launch_and_the_cycles_at_the_clock(void **state __maybe_unused)
{
	gpu.latency[PIPE_FMA] = 50;
	gpu.launch_us = 30;
	gpu.clock_mhz = 500;
	cycles_of(one_chain, LENGTH);
	assert_near(prediction.time_us, 30 + 50.0 * LENGTH / 500, 0.01);
	assert_string_equal(prediction.bottleneck, "launch");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sketch_test(a_dependent_chain_takes_the_latency_for_each),
		sketch_test(independent_chains_overlap_up_to_the_pipes_rate),
		sketch_test(warps_hide_latency_until_the_pipe_is_full),
		sketch_test(each_scheduler_has_its_own_pipes),
		sketch_test(two_pipes_share_the_issue_slots),
		sketch_test(a_barrier_holds_a_warp_until_the_slowest_has_come),
		sketch_test(a_barrier_takes_its_latency),
		sketch_test(a_load_that_hits_takes_the_latency_of_its_memory),
		sketch_test(an_extrapolated_loop_takes_the_time_of_all_its_iterations),
		sketch_test(the_busiest_cores_waves_set_the_time),
		sketch_test(time_is_the_launch_and_the_cycles_at_the_clock),
	};

	return cmocka_run_group_tests_name("sim_pipeline", tests, NULL, NULL);
}
