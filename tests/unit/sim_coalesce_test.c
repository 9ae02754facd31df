// SPDX-License-Identifier: GPL-2.0
#include "sim/sketch.h"
#include "sim/trace/coalesce.h"

static struct touch touches[MAX_TOUCHES];

static const uint64_t *strided(uint64_t first, int64_t stride)
{
	static uint64_t addresses[WARP];

	for (int lane = 0; lane < WARP; lane++)
		addresses[lane] = first + lane * stride;
	return addresses;
}

/* A line has 128 bytes, in four sectors. */
static unsigned int lines(const uint64_t *addresses, unsigned int bytes)
{
	return coalesce(&gpu, addresses, WARP, bytes, touches);
}

static void assert_touch(unsigned int which, uint64_t line, unsigned int sectors, bool partial)
{
	assert_int_equal((uint64_t)touches[which].line, line);
	assert_int_equal((unsigned int)touches[which].sectors, sectors);
	assert_int_equal((bool)touches[which].partial, partial);
}

static void neighbouring_words_are_one_whole_line_in_either_order(void **state __maybe_unused)
{
	assert_int_equal(lines(strided(1280, 4), 4), 1);
	assert_touch(0, 10, 0xf, false);
	assert_int_equal(lines(strided(1280 + 124, -4), 4), 1);
	assert_touch(0, 10, 0xf, false);
}

static void a_shift_by_one_word_takes_a_sector_of_the_next_line(void **state __maybe_unused)
{
	assert_int_equal(lines(strided(1284, 4), 4), 2);
	assert_touch(0, 10, 0xf, true);
	assert_touch(1, 11, 0x1, true);
}

static void one_address_for_all_is_one_sector(void **state __maybe_unused)
{
	assert_int_equal(lines(strided(1280 + 64, 0), 4), 1);
	assert_touch(0, 10, 0x4, true);
}

static void a_stride_spreads_a_warp_over_lines(void **state __maybe_unused)
{
	assert_int_equal(lines(strided(0, 16), 16), 4);
	assert_touch(3, 3, 0xf, false);
	assert_int_equal(lines(strided(0, 64), 4), 16);
	assert_touch(15, 15, 0x5, true);
	assert_int_equal(lines(strided(0, 4096), 4), 32);
	assert_int_equal(lines(strided(124, 4096), 8), 64);
	gpu.line_bytes = 64;
	assert_int_equal(lines(strided(0, 16), 16), 8);
}

static void lanes_that_come_back_to_a_line_share_it(void **state __maybe_unused)
{
	uint64_t addresses[WARP];

	for (uint64_t lane = 0; lane < WARP; lane++)
		addresses[lane] = lane % 4 * 4096 + lane / 4 * 4;
	assert_int_equal(lines(addresses, 4), 4);
	assert_touch(2, 64, 0x1, false);
}

static void a_stride_conflicts_by_the_factor_that_it_shares_with_the_banks(void **state
									   __maybe_unused)
{
	static const int64_t words_and_ways[][2] = { { 1, 1 },	{ 2, 2 },   { 3, 1 }, { 8, 8 },
						     { 12, 4 }, { 32, 32 }, { 33, 1 } };

	for (size_t i = 0; i < ARRAY_SIZE(words_and_ways); i++)
		assert_int_equal(
			find_conflicts(32, strided(0, 4 * words_and_ways[i][0]), WARP).words,
			words_and_ways[i][1]);
	assert_int_equal(find_conflicts(16, strided(0, 4), WARP).words, 2);
}

static void lanes_at_one_word_do_not_conflict_but_atomics_must_take_turns(void **state
									  __maybe_unused)
{
	struct conflicts all = find_conflicts(32, strided(8, 0), WARP);
	struct conflicts bytes = find_conflicts(32, strided(0, 1), WARP);

	assert_int_equal(all.words, 1);
	assert_int_equal(all.distinct, 1);
	assert_int_equal(all.lanes, 32);
	assert_int_equal(bytes.words, 1);
	assert_int_equal(bytes.distinct, 8);
}

static unsigned int passes(const uint64_t *addresses, unsigned int line)
{
	count_passes(&gpu, addresses, WARP, touches, lines(addresses, 4));
	return touches[line].detail;
}

static void each_sector_and_repeated_word_takes_an_atomic_pass(void **state __maybe_unused)
{
	uint64_t two_lines[WARP];

	assert_int_equal(passes(strided(8, 0), 0), 32);
	assert_int_equal(passes(strided(0, 4), 0), 4);
	assert_int_equal(passes(strided(0, 128), 31), 1);
	for (int lane = 0; lane < WARP; lane++)
		two_lines[lane] = lane < 8 ? 0 : 128 + lane % 2 * 4;
	assert_int_equal(passes(two_lines, 0), 8);
	assert_int_equal(passes(two_lines, 1), 12);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sketch_test(neighbouring_words_are_one_whole_line_in_either_order),
		sketch_test(a_shift_by_one_word_takes_a_sector_of_the_next_line),
		sketch_test(one_address_for_all_is_one_sector),
		sketch_test(a_stride_spreads_a_warp_over_lines),
		sketch_test(lanes_that_come_back_to_a_line_share_it),
		sketch_test(a_stride_conflicts_by_the_factor_that_it_shares_with_the_banks),
		sketch_test(lanes_at_one_word_do_not_conflict_but_atomics_must_take_turns),
		sketch_test(each_sector_and_repeated_word_takes_an_atomic_pass),
	};

	return cmocka_run_group_tests_name("sim_coalesce", tests, NULL, NULL);
}
