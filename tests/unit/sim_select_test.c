// SPDX-License-Identifier: GPL-2.0
#include "sim/sketch.h"

static void run_pass(void)
{
	order_blocks(kernel);
	prune(kernel);
	select_instructions(kernel, &gpu);
}

static uint32_t kept(uint32_t value)
{
	keep(value);
	return value;
}

static uint32_t some_real(void)
{
	return load_real(buffer(SPACE_GLOBAL, 1));
}

static void a_product_and_its_sum_are_one_instruction(void **state __maybe_unused)
{
	uint32_t x = some_real(), y = some_real(), z = some_real();
	uint32_t product = apply(OP_FMUL, x, y), sum = kept(apply(OP_FADD, z, product));

	run_pass();
	assert_int_equal(at(product)->cost, COST_FREE);
	assert_int_equal(at(sum)->cost, COST_FMA);
	assert_int_equal(at(sum)->repeat, 1);
	assert_int_equal(at(sum)->sources.count, 3);
}

static void a_product_that_is_wanted_itself_is_charged(void **state __maybe_unused)
{
	uint32_t x = some_real(), product = kept(apply(OP_FMUL, x, x));

	keep(apply(OP_FADD, product, x));
	run_pass();
	assert_int_equal(at(product)->cost, COST_FMA);
}

static void a_sum_takes_in_only_one_of_two_products(void **state __maybe_unused)
{
	uint32_t first = chain(OP_FMUL, some_real(), 1), second = chain(OP_FMUL, some_real(), 1);

	keep(apply(OP_FADD, first, second));
	run_pass();
	assert_int_equal((at(first)->cost == COST_FMA) + (at(second)->cost == COST_FMA), 1);
}

static void integers_fuse_only_where_the_profile_says_so(void **state __maybe_unused)
{
	for (unsigned int fuses = 0; fuses < 2; fuses++) {
		uint32_t product, sum;

		start_sketch(NULL);
		gpu.fuses_integers = fuses;
		product = chain(OP_MUL, lane_id(), 1);
		sum = kept(apply(OP_ADD, product, parameter(1)));
		run_pass();
		assert_int_equal(at(product)->cost, fuses ? COST_FREE : COST_MUL);
		assert_int_equal(at(sum)->cost, fuses ? COST_MUL : COST_ADD);
	}
}

static void a_division_costs_by_what_is_known_of_its_divisor(void **state __maybe_unused)
{
	uint32_t lane = lane_id(), by_eight = kept(apply(OP_SDIV, lane, number(8)));
	uint32_t by_seven = kept(apply(OP_SDIV, lane, number(7)));
	uint32_t by_lane = kept(apply(OP_SDIV, number(7), lane)), in_loop;
	struct counted loop = begin_loop(number(0), number(1));

	in_loop = kept(apply(OP_SDIV, loop.counter, lane));
	end_loop(loop, LESS, number(9));
	run_pass();
	assert_int_equal(at(by_eight)->cost, COST_SHIFT);
	assert_int_equal(at(by_seven)->cost, COST_DIVIDE_CONSTANT);
	assert_int_equal(at(by_lane)->cost, COST_DIVIDE);
	assert_int_equal(at(in_loop)->cost, COST_DIVIDE_UNIFORM);
}

static void precision_picks_the_class(void **state __maybe_unused)
{
	uint32_t exact = kept(chain(OP_FDIV, some_real(), 1));
	uint32_t fast = kept(chain(OP_FDIV, some_real(), 1)), x = some_real();
	uint32_t wide = emit((struct value){ .op = OP_FRESIZE, .bits = 64, .real = true, ARGS(x) });
	uint32_t sum = kept(chain(OP_FADD, wide, 1)), quotient = kept(chain(OP_FDIV, wide, 1));

	at(fast)->may_approximate = true;
	run_pass();
	assert_int_equal(at(exact)->cost, COST_FDIV);
	assert_int_equal(at(fast)->cost, COST_NATIVE);
	assert_int_equal(at(wide)->cost, COST_CONVERT64);
	assert_int_equal(at(sum)->cost, COST_FMA64);
	assert_int_equal(at(quotient)->cost, COST_FDIV64);
}

static void a_long_takes_two_additions(void **state __maybe_unused)
{
	uint32_t low = lane_id(), high = load(buffer(SPACE_GLOBAL, 1));
	uint32_t both = emit((struct value){ .op = OP_PACK, .bits = 64, ARGS(low, high) });
	uint32_t sum = kept(chain(OP_ADD, both, 1));

	run_pass();
	assert_int_equal(at(both)->cost, COST_FREE);
	assert_int_equal(at(sum)->cost, COST_ADD);
	assert_int_equal(at(sum)->repeat, 2);
}

static void a_sign_is_changed_for_nothing_but_its_operand_is_waited_for(void **state __maybe_unused)
{
	uint32_t x = chain(OP_FADD, some_real(), 1);
	uint32_t minus = emit((struct value){ .op = OP_FNEG, .bits = 32, .real = true, ARGS(x) });
	uint32_t product = kept(apply(OP_FMUL, minus, real_parameter(32)));

	run_pass();
	assert_int_equal(at(minus)->cost, COST_FREE);
	assert_int_equal(at(product)->sources.count, 1);
	assert_int_equal(at(product)->sources.ids[0], x);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sketch_test(a_product_and_its_sum_are_one_instruction),
		sketch_test(a_product_that_is_wanted_itself_is_charged),
		sketch_test(a_sum_takes_in_only_one_of_two_products),
		sketch_test(integers_fuse_only_where_the_profile_says_so),
		sketch_test(a_division_costs_by_what_is_known_of_its_divisor),
		sketch_test(precision_picks_the_class),
		sketch_test(a_long_takes_two_additions),
		sketch_test(a_sign_is_changed_for_nothing_but_its_operand_is_waited_for),
	};

	return cmocka_run_group_tests_name("sim_select", tests, NULL, NULL);
}
