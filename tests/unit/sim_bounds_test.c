// SPDX-License-Identifier: GPL-2.0
#include "sim/sketch.h"

static const struct loop *examined(void)
{
	order_blocks(kernel);
	prune(kernel);
	find_bounds(kernel);
	return &kernel->loops[1];
}

static void a_loop_is_counted_by_its_induction(void **state __maybe_unused)
{
	struct counted sketch = begin_loop(number(0), parameter(3));
	uint32_t bound = parameter(100);
	const struct loop *loop;

	end_loop(sketch, LESS | SIGNED, bound);
	loop = examined();
	assert_int_equal(loop->induction, sketch.counter);
	assert_int_equal(loop->counter, sketch.next);
	assert_int_equal(loop->bound, bound);
	assert_int_equal(loop->relation, LESS | SIGNED);
	assert_false(loop->other_exits || loop->carries_state);
}

/* if (bound <= next) break; */
static void a_test_is_turned_round_to_say_when_the_loop_goes_on(void **state __maybe_unused)
{
	struct counted sketch = begin_loop(number(0), number(1));
	uint32_t after = new_block();

	close_phi(sketch.counter, sketch.next, current);
	branch(compare(parameter(100), LESS | EQUAL, sketch.next), after, sketch.header);
	assert_int_equal(examined()->relation, LESS);
}

static void a_counter_that_doubles_is_no_induction(void **state __maybe_unused)
{
	struct counted sketch = begin_loop(number(1), number(0));

	sketch.next = apply(OP_ADD, sketch.counter, sketch.counter);
	end_loop(sketch, LESS, number(100));
	assert_int_equal(examined()->counter, 0);
}

static void a_bound_that_is_read_each_time_counts_nothing(void **state __maybe_unused)
{
	struct counted sketch = begin_loop(number(0), number(1));

	end_loop(sketch, LESS, load(buffer(SPACE_GLOBAL, 1)));
	assert_int_equal(examined()->counter, 0);
}

static void a_search_is_counted_but_may_end_early(void **state __maybe_unused)
{
	struct counted sketch = begin_loop(number(0), number(1));
	uint32_t item = load(element(buffer(SPACE_GLOBAL, 100), sketch.counter));
	uint32_t absent = compare(item, LESS | GREATER, number(7));
	const struct loop *loop;

	end_loop_while(sketch, apply(OP_AND, absent, compare(sketch.next, LESS, number(100))));
	loop = examined();
	assert_int_equal(loop->counter, sketch.next);
	assert_true(loop->other_exits);
}

static void state_counts_only_if_it_decides_an_address(void **state __maybe_unused)
{
	for (int chases = 0; chases < 2; chases++) {
		struct counted sketch;
		uint32_t carried, next;

		start_sketch(NULL);
		sketch = begin_loop(number(0), number(1));
		carried = open_phi(number(0), 1);
		next = load(element(buffer(SPACE_GLOBAL, 100), chases ? carried : sketch.counter));
		next = apply(OP_ADD, carried, next);
		close_phi(carried, next, current);
		end_loop(sketch, LESS, number(100));
		keep(next);
		assert_int_equal(examined()->carries_state, chases);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sketch_test(a_loop_is_counted_by_its_induction),
		sketch_test(a_test_is_turned_round_to_say_when_the_loop_goes_on),
		sketch_test(a_counter_that_doubles_is_no_induction),
		sketch_test(a_bound_that_is_read_each_time_counts_nothing),
		sketch_test(a_search_is_counted_but_may_end_early),
		sketch_test(state_counts_only_if_it_decides_an_address),
	};

	return cmocka_run_group_tests_name("sim_bounds", tests, NULL, NULL);
}
