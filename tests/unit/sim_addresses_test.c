// SPDX-License-Identifier: GPL-2.0
#include "sim/sketch.h"

static uint32_t written(uint32_t base, uint32_t index)
{
	uint32_t address = element(base, index);

	store(address, number(0));
	return address;
}

static void run_pass(void)
{
	order_blocks(kernel);
	prune(kernel);
	reuse_addresses(kernel, &gpu);
}

/* a[3 * i] and a[3 * (i + 1)] */
static void an_address_at_a_constant_distance_needs_no_instruction(void **state __maybe_unused)
{
	uint32_t a = buffer(SPACE_GLOBAL, 999), i = lane_id();
	uint32_t first = written(a, apply(OP_MUL, i, number(3)));
	uint32_t second = written(a, apply(OP_MUL, apply(OP_ADD, i, number(1)), number(3)));

	run_pass();
	assert_int_equal(at(first)->derived_from, 0);
	assert_int_equal(at(second)->derived_from, first);
	assert_true(at(second)->folded);
}

/* a[i * pitch] and a[(i + 1) * pitch] */
static void an_address_a_row_further_is_computed_from_the_last(void **state __maybe_unused)
{
	uint32_t a = buffer(SPACE_GLOBAL, 999), i = lane_id(), pitch = parameter(16);
	uint32_t first = written(a, apply(OP_MUL, i, pitch));
	uint32_t second = written(a, apply(OP_MUL, apply(OP_ADD, i, number(1)), pitch));

	run_pass();
	assert_int_equal(at(second)->derived_from, first);
	assert_false(at(second)->folded);
}

static void addresses_whose_distance_varies_are_each_computed(void **state __maybe_unused)
{
	uint32_t a = buffer(SPACE_GLOBAL, 999), i = lane_id(), addresses[4];

	addresses[0] = written(a, i);
	addresses[1] = written(a, apply(OP_SHL, i, number(1)));
	addresses[2] = written(a, apply(OP_XOR, i, number(1)));
	addresses[3] = written(a, apply(OP_ADD, i, load(a)));
	run_pass();
	for (size_t n = 0; n < ARRAY_SIZE(addresses); n++)
		assert_int_equal(at(addresses[n])->derived_from, 0);
}

static void another_buffer_is_at_no_known_distance(void **state __maybe_unused)
{
	uint32_t i = lane_id(), second;

	written(buffer(SPACE_GLOBAL, 99), i);
	second = written(buffer(SPACE_GLOBAL, 99), i);
	run_pass();
	assert_false(at(second)->folded);
}

static void an_unsigned_index_may_wrap_between_two_addresses(void **state __maybe_unused)
{
	uint32_t a = buffer(SPACE_GLOBAL, 99), i = lane_id(), next = apply(OP_ADD, i, number(1)),
		 second;

	written(a, emit((struct value){ .op = OP_COPY, .bits = 64, ARGS(i) }));
	second = written(a, emit((struct value){ .op = OP_COPY, .bits = 64, ARGS(next) }));
	run_pass();
	assert_int_equal(at(second)->derived_from, 0);
}

static uint32_t word_after(uint32_t base, uint32_t index, int64_t words)
{
	return load(element(base, apply(OP_ADD, index, number(words))));
}

static void neighbouring_loads_become_one_of_up_to_16_bytes(void **state __maybe_unused)
{
	uint32_t a = buffer(SPACE_GLOBAL, 99), i = lane_id(), words[5];

	gpu.merges_accesses = true;
	gpu.needs_aligned_vectors = false;
	for (int n = 0; n < 5; n++)
		words[n] = word_after(a, i, n);
	for (int n = 0; n < 5; n++)
		keep(words[n]);
	run_pass();
	assert_int_equal(at(access_of(words[0]))->elements, 4);
	for (int n = 0; n < 4; n++) {
		assert_int_equal(access_of(words[n]), access_of(words[0]));
		assert_int_equal(at(words[n])->imm, n);
	}
	assert_int_not_equal(access_of(words[4]), access_of(words[0]));
}

static void loads_are_not_merged_across_a_gap_or_a_store(void **state __maybe_unused)
{
	uint32_t a = buffer(SPACE_GLOBAL, 99), i = lane_id();
	uint32_t first = word_after(a, i, 0), past_gap = word_after(a, i, 2);

	gpu.merges_accesses = true;
	gpu.needs_aligned_vectors = false;
	store(a, apply(OP_ADD, first, past_gap));
	keep(word_after(a, i, 3));
	run_pass();
	assert_int_equal(at(access_of(first))->elements, 1);
	assert_int_equal(at(access_of(past_gap))->elements, 1);
}

static void volatile_loads_stay_apart(void **state __maybe_unused)
{
	uint32_t a = buffer(SPACE_GLOBAL, 99), i = lane_id();
	uint32_t first = word_after(a, i, 0), second = word_after(a, i, 1);

	gpu.merges_accesses = true;
	gpu.needs_aligned_vectors = false;
	at(access_of(second))->is_volatile = true;
	keep(apply(OP_ADD, first, second));
	run_pass();
	assert_int_not_equal(access_of(first), access_of(second));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sketch_test(an_address_at_a_constant_distance_needs_no_instruction),
		sketch_test(an_address_a_row_further_is_computed_from_the_last),
		sketch_test(addresses_whose_distance_varies_are_each_computed),
		sketch_test(another_buffer_is_at_no_known_distance),
		sketch_test(an_unsigned_index_may_wrap_between_two_addresses),
		sketch_test(neighbouring_loads_become_one_of_up_to_16_bytes),
		sketch_test(loads_are_not_merged_across_a_gap_or_a_store),
		sketch_test(volatile_loads_stay_apart),
	};

	return cmocka_run_group_tests_name("sim_addresses", tests, NULL, NULL);
}
