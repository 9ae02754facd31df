// SPDX-License-Identifier: GPL-2.0
#include "sim/sketch.h"

static uint32_t blocks_left(unsigned int predicate_size)
{
	gpu.predicate_size = predicate_size;
	order_blocks(kernel);
	predicate(kernel, &gpu);
	order_blocks(kernel);
	return kernel->block_count - 1;
}

/* Gives the block after it. */
static uint32_t begin_if(uint32_t condition)
{
	uint32_t side = new_block(), join = new_block();

	branch(condition, side, join);
	return join;
}

static uint32_t some_lanes(void)
{
	return compare(lane_id(), LESS, number(5));
}

static void a_short_side_is_issued_under_a_guard(void **state __maybe_unused)
{
	uint32_t condition = some_lanes(), join = begin_if(condition);
	uint32_t inside = keep(number(1)), after;

	jump(join);
	after = keep(number(2));
	assert_int_equal(blocks_left(4), 1);
	assert_int_equal(at(inside)->guard, condition);
	assert_int_equal(at(after)->guard, 0);
}

static void the_other_side_has_the_opposite_guard_and_a_phi_becomes_a_merge(void **state
									    __maybe_unused)
{
	uint32_t condition = some_lanes(), yes = new_block(), no = new_block(), join = new_block();
	uint32_t one = number(1), two = number(2), write, phi;
	const struct value *guard, *merge;

	branch(condition, yes, no);
	jump(join);
	current = no;
	write = keep(one);
	jump(join);
	phi = open_phi(two, no);
	close_phi(phi, one, yes);
	assert_int_equal(blocks_left(4), 1);
	guard = at(at(write)->guard);
	assert_int_equal(guard->op, OP_XOR);
	assert_int_equal(guard->args[0], condition);
	assert_int_equal(at(guard->args[1])->imm, 1);
	merge = at(at(phi)->args[0]);
	assert_int_equal(merge->op, OP_MERGE);
	assert_memory_equal(merge->args, ((uint32_t[]){ condition, one, two }),
			    3 * sizeof(uint32_t));
}

static void nested_branches_join_their_guards(void **state __maybe_unused)
{
	uint32_t first = some_lanes(), second = some_lanes();
	uint32_t outer = begin_if(first), inner = begin_if(second), write = keep(number(1));
	const struct value *guard;

	jump(inner);
	jump(outer);
	assert_int_equal(blocks_left(4), 1);
	guard = at(at(write)->guard);
	assert_int_equal(guard->op, OP_AND);
	assert_int_equal(MIN(guard->args[0], guard->args[1]), first);
	assert_int_equal(MAX(guard->args[0], guard->args[1]), second);
}

static void the_profile_says_how_long_a_side_may_be(void **state __maybe_unused)
{
	uint32_t join = begin_if(some_lanes());

	keep(chain(OP_FADD, real_parameter(32), 9));
	jump(join);
	assert_int_equal(blocks_left(0), 3);
	assert_int_equal(blocks_left(9), 3);
	assert_int_equal(blocks_left(10), 1);
}

static void a_barrier_stays_behind_its_branch(void **state __maybe_unused)
{
	uint32_t join = begin_if(some_lanes());

	barrier();
	jump(join);
	assert_int_equal(blocks_left(256), 3);
}

static void a_loop_stays_behind_its_branch(void **state __maybe_unused)
{
	uint32_t join = begin_if(some_lanes());
	struct counted loop = begin_loop(number(0), number(1));

	end_loop(loop, LESS, number(2));
	jump(join);
	assert_int_equal(blocks_left(256), 5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sketch_test(a_short_side_is_issued_under_a_guard),
		sketch_test(the_other_side_has_the_opposite_guard_and_a_phi_becomes_a_merge),
		sketch_test(nested_branches_join_their_guards),
		sketch_test(the_profile_says_how_long_a_side_may_be),
		sketch_test(a_barrier_stays_behind_its_branch),
		sketch_test(a_loop_stays_behind_its_branch),
	};

	return cmocka_run_group_tests_name("sim_predicate", tests, NULL, NULL);
}
