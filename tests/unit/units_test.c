// SPDX-License-Identifier: GPL-2.0
#include "base/units.h"
#include "support.h"

static uint64_t ns_of(const char *text)
{
	uint64_t ns = 0;

	assert_int_equal(parse_duration(text, true, &ns), 0);
	return ns;
}

static void times_are_read_in_the_usual_units(void **state __maybe_unused)
{
	static const char *const bad[] = { "",	   "ms",    "-1s",  "1 parsec", "nan",
					   "0x10", "1e400", "1,5s", "99999h" };
	uint64_t ns;

	assert_int_equal(ns_of("100us"), 100000);
	assert_int_equal(ns_of("100\xc2\xb5s"), 100000);
	assert_int_equal(ns_of("0.1 ms"), 100000);
	assert_int_equal(ns_of("2.5"), 2500000000);
	assert_int_equal(ns_of("2min"), 120000000000);
	assert_int_equal(parse_duration("1", false, &ns), -1);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(parse_duration(bad[i], true, &ns), -1);
}

static void quantities_have_three_digits_and_decimal_prefixes(void **state __maybe_unused)
{
	assert_string_equal(quantity(5.709e9, "B/s").text, "5.71 GB/s");
	assert_string_equal(quantity(999.7e6, "B/s").text, "1.00 GB/s");
	assert_string_equal(quantity(0, "B/s").text, "0 B/s");
	assert_string_equal(quantity(99.97, "percent").text, "100 %");
	assert_string_equal(quantity(1.8004, "ratio").text, "1.80");
	assert_string_equal(quantity(123456, "cycles").text, "123456 cycles");
	assert_string_equal(quantity(-1234567, "quads").text, "-1.23 M quads");
	assert_string_equal(quantity(0.0001234, "cycles").text, "0.000123 cycles");
	assert_string_equal(duration(999999).text, "1.00 ms");
}

static void min_and_max_evaluate_each_argument_once(void **state __maybe_unused)
{
	uint64_t seed = 1, expected = 1, first = next_random(&expected);

	assert_int_equal(MIN(MAX(next_random(&seed), 0), UINT64_MAX), first);
	assert_int_equal(seed, expected);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(min_and_max_evaluate_each_argument_once),
		cmocka_unit_test(times_are_read_in_the_usual_units),
		cmocka_unit_test(quantities_have_three_digits_and_decimal_prefixes),
	};

	return cmocka_run_group_tests_name("units", tests, NULL, NULL);
}
