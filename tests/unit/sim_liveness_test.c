// SPDX-License-Identifier: GPL-2.0
#include "sim/passes/liveness.h"
#include "sim/sketch.h"

static struct liveness run_pass(void)
{
	order_blocks(kernel);
	prune(kernel);
	select_instructions(kernel, &gpu);
	return find_liveness(kernel, &gpu);
}

static void registers_hold_32_bits(void **state __maybe_unused)
{
	const struct value same = { .op = OP_ADD, .bits = 32, .uniform = true };

	assert_int_equal(registers_of(&(struct value){ .op = OP_ADD, .bits = 8 }, &gpu), 1);
	assert_int_equal(registers_of(&(struct value){ .op = OP_ADD, .bits = 64 }, &gpu), 2);
	assert_int_equal(registers_of(&(struct value){ .op = OP_LOAD, .bits = 16, .elements = 8 },
				      &gpu),
			 4);
	assert_int_equal(registers_of(&(struct value){ .op = OP_STORE, .bits = 32 }, &gpu), 0);
	assert_int_equal(registers_of(&same, &gpu), 1);
	gpu.has_uniform_registers = true;
	assert_int_equal(registers_of(&same, &gpu), 0);
}

static void what_follows_from_the_arguments_has_no_register(void **state __maybe_unused)
{
	uint32_t pitch = apply(OP_MUL, apply(OP_ADD, parameter(3), number(1)), parameter(5));
	uint32_t place = apply(OP_MUL, pitch, lane_id());

	keep(place);
	run_pass();
	assert_int_equal(registers_of(at(pitch), &gpu), 0);
	assert_int_equal(registers_of(at(place), &gpu), 1);
}

static void a_value_lives_up_to_its_last_use(void **state __maybe_unused)
{
	uint32_t early = lane_id(), late = lane_id();
	struct liveness liveness;

	jump(new_block());
	keep(early);
	jump(new_block());
	keep(late);
	jump(new_block());
	liveness = run_pass();
	assert_memory_equal(liveness.at_entry + 1, ((unsigned int[]){ 0, 2, 1, 0 }),
			    4 * sizeof(int));
	assert_false(is_live_after(&liveness, early, 2));
	assert_true(is_live_after(&liveness, late, 2));
}

static void a_value_that_a_loop_reads_lives_through_all_of_it(void **state __maybe_unused)
{
	uint32_t outside = lane_id(), inside;
	struct counted loop = begin_loop(number(0), number(1));
	struct liveness liveness;

	inside = apply(OP_MUL, outside, loop.counter);
	keep(inside);
	jump(new_block());
	end_loop(loop, LESS, number(9));
	liveness = run_pass();
	assert_true(is_live_after(&liveness, outside, 3));
	assert_false(is_live_after(&liveness, inside, 2));
	/* It and the next count. */
	assert_int_equal(liveness.at_entry[3], 2);
	assert_int_equal(liveness.at_entry[4], 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sketch_test(registers_hold_32_bits),
		sketch_test(what_follows_from_the_arguments_has_no_register),
		sketch_test(a_value_lives_up_to_its_last_use),
		sketch_test(a_value_that_a_loop_reads_lives_through_all_of_it),
	};

	return cmocka_run_group_tests_name("sim_liveness", tests, NULL, NULL);
}
