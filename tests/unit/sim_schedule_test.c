// SPDX-License-Identifier: GPL-2.0
#include "sim/sketch.h"

static void run_pass(unsigned int registers)
{
	order_blocks(kernel);
	prune(kernel);
	select_instructions(kernel, &gpu);
	schedule(kernel, &gpu, registers);
}

static bool is_before(uint32_t first, uint32_t second)
{
	for_each_id(id, kernel->blocks[1].values) {
		if (id == first || id == second)
			return id == first;
	}
	fail();
	return false;
}

static uint32_t word(uint32_t base, int64_t index)
{
	uint32_t value = load_real(base);

	at(access_of(value))->imm = 4 * index;
	return value;
}

/* Each word is needed only until it has been added. */
static uint32_t add_up(uint32_t *words, unsigned int count)
{
	uint32_t base = buffer(SPACE_GLOBAL, count), sum = real_parameter(32), first = 0;

	for (unsigned int i = 0; i < count; i++) {
		words[i] = word(base, i);
		sum = apply(OP_FADD, sum, words[i]);
		first = first ?: sum;
	}
	keep(sum);
	return first;
}

/* Each word is needed again once the last has been added. */
static void add_up_twice(unsigned int count)
{
	uint32_t words[64], sum;

	add_up(words, count);
	sum = kernel->values[kernel->value_count - 1].args[1];
	for (unsigned int i = 0; i < count; i++)
		sum = apply(OP_FSUB, sum, words[i]);
	keep(sum);
}

static void loads_start_before_the_first_is_waited_for(void **state __maybe_unused)
{
	uint32_t words[4], first_sum = add_up(words, ARRAY_SIZE(words));

	run_pass(0);
	assert_true(is_before(access_of(words[3]), first_sum));
}

static void loads_start_early_only_while_there_are_registers(void **state __maybe_unused)
{
	uint32_t words[64], first_sum = add_up(words, ARRAY_SIZE(words));

	run_pass(16);
	assert_true(is_before(access_of(words[7]), first_sum));
	assert_true(is_before(first_sum, access_of(words[16])));
	assert_int_equal(kernel->blocks[1].spilled, 0);
}

static void a_load_passes_only_a_store_that_cannot_reach_it(void **state __maybe_unused)
{
	uint32_t a = buffer(SPACE_GLOBAL, 2), other = buffer(SPACE_GLOBAL, 1);
	uint32_t restricted = buffer(SPACE_GLOBAL, 1),
		 write = store(a, chain(OP_FADD, word(a, 0), 4));
	uint32_t same = word(a, 0), beside = word(a, 1), unknown = word(other, 0),
		 apart = word(restricted, 0);

	kernel->regions[at(restricted)->root].unaliased = true;
	keep(apply(OP_FADD, apply(OP_FADD, same, beside), apply(OP_FADD, unknown, apart)));
	run_pass(0);
	assert_true(is_before(write, access_of(same)));
	assert_true(is_before(write, access_of(unknown)));
	assert_true(is_before(access_of(beside), write));
	assert_true(is_before(access_of(apart), write));
}

/* The first halves begin the longer chain, which would put them all ahead of the second halves. */
static void the_halves_of_a_wide_load_stay_together(void **state __maybe_unused)
{
	uint32_t base = buffer(SPACE_GLOBAL, 64), halves[4];

	for (int i = 0; i < 4; i++) {
		halves[i] = word(base, i / 2 * 32 + i % 2 * 4);
		at(access_of(halves[i]))->elements = 4;
	}
	keep(chain(OP_FADD, apply(OP_FADD, halves[0], halves[2]), 8));
	keep(apply(OP_FADD, halves[1], halves[3]));
	run_pass(0);
	for (int i = 1; i < 4; i++)
		assert_true(is_before(access_of(halves[i - 1]), access_of(halves[i])));
}

static void a_load_does_not_pass_a_barrier(void **state __maybe_unused)
{
	uint32_t wait, read;

	keep(chain(OP_FADD, word(buffer(SPACE_GLOBAL, 1), 0), 4));
	wait = barrier();
	read = word(buffer(SPACE_LOCAL, 1), 0);
	keep(read);
	run_pass(0);
	assert_true(is_before(wait, access_of(read)));
}

static void the_registers_are_the_values_live_at_once(void **state __maybe_unused)
{
	gpu.reserved_registers = 5;
	add_up_twice(50);
	run_pass(0);
	/* The words, their sum and the reserved ones. */
	assert_int_equal(kernel->least_registers, 50 + 1 + 5);
	assert_in_range(kernel->registers, 56, 64);
	assert_int_equal(kernel->blocks[1].spilled, 0);
}

static void what_does_not_fit_is_spilled(void **state __maybe_unused)
{
	gpu.max_registers = 40;
	add_up_twice(50);
	run_pass(0);
	assert_int_equal(kernel->registers, 40);
	assert_int_equal(kernel->blocks[1].spilled, 51 - 40);
}

static void the_users_count_replaces_the_estimate(void **state __maybe_unused)
{
	add_up_twice(4);
	run_pass(100);
	assert_int_equal(kernel->registers, 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sketch_test(loads_start_before_the_first_is_waited_for),
		sketch_test(loads_start_early_only_while_there_are_registers),
		sketch_test(a_load_passes_only_a_store_that_cannot_reach_it),
		sketch_test(the_halves_of_a_wide_load_stay_together),
		sketch_test(a_load_does_not_pass_a_barrier),
		sketch_test(the_registers_are_the_values_live_at_once),
		sketch_test(what_does_not_fit_is_spilled),
		sketch_test(the_users_count_replaces_the_estimate),
	};

	return cmocka_run_group_tests_name("sim_schedule", tests, NULL, NULL);
}
