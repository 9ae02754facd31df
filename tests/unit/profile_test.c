// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "check.h"
#include "workload/profile.h"

#define ON_H100(values) "{\"format\": 1, \"base\": \"h100\", \"values\": {" values "}}"
#define SET(key, value) "\"" key "\": {\"value\": " value ", \"origin\": \"guessed\"}"

static struct profile gpu;

static int read_text(const char *text)
{
	int file = file_temporary(), err;
	char path[32];

	assert_true(file_write_all(file, text, strlen(text)));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", file);
	err = profile_read(&gpu, path);
	close(file);
	return err;
}

#define assert_refused(text, message)                  \
	do {                                           \
		assert_int_equal(read_text(text), -1); \
		assert_error(message);                 \
	} while (0)

static unsigned int count_values(const struct profile *profile)
{
	return profile_count(profile, ORIGIN_PUBLISHED) + profile_count(profile, ORIGIN_MEASURED) +
	       profile_count(profile, ORIGIN_GUESSED);
}

/* The widths are Arm's and NVIDIA's. */
static void each_shipped_profile_is_whole(void **state __maybe_unused)
{
	static const struct {
		const char *name, *counters;
		unsigned int warp_width;
	} shipped[] = { { "h100", "", 32 },
			{ "mali-g72", "bifrost", 4 },
			{ "mali-g78", "valhall", 16 },
			{ "mali-g57", "valhall", 16 },
			{ "mali-g610", "valhall-csf", 16 },
			{ "mali-g615", "valhall-csf", 16 },
			{ "mali-g710", "valhall-csf", 16 },
			{ "mali-g715", "valhall-csf", 16 },
			{ "mali-g720", "5th-gen", 16 },
			{ "mali-g725", "5th-gen", 16 } };

	for (size_t i = 0; i < ARRAY_SIZE(shipped); i++) {
		assert_int_equal(profile_read(&gpu, shipped[i].name), 0);
		assert_string_equal(gpu.name, shipped[i].name);
		assert_string_equal(gpu.counters, shipped[i].counters);
		assert_int_equal(gpu.warp_width, shipped[i].warp_width);
	}
}

static void a_mali_finds_the_profile_that_covers_it(void **state __maybe_unused)
{
	static const struct {
		const char *gpu, *profile;
		unsigned int cores;
	} covered[] = {
		{ "mali-g610", "mali-g610", 4 },      { "Mali-G610 MC6 r0p0", "mali-g610", 6 },
		{ "Mali-G615 r1p3", "mali-g615", 6 }, { "Mali-G68", "mali-g78", 4 },
		{ "Mali-G77 MC7", "mali-g57", 7 },    { "Mali-G925-Immortalis", "mali-g725", 12 },
		{ "Mali-G715 r0p0", "mali-g715", 7 }, { "Mali-G715-Immortalis", "mali-g715", 11 },
		{ "Mali-G78 MP14", "mali-g78", 14 },  { "g71", "mali-g72", 12 }
	};
	static const char *const refused[] = { "Mali-G2-Ultra", "Mali-G76", "mali-g610.json",
					       "mali-g78-tuned", "./g78" };

	for (size_t i = 0; i < ARRAY_SIZE(covered); i++) {
		assert_int_equal(profile_read(&gpu, covered[i].gpu), 0);
		assert_string_equal(gpu.name, covered[i].profile);
		assert_int_equal(gpu.cores, covered[i].cores);
		assert_true(profile_is_shipped(covered[i].gpu));
	}
	for (size_t i = 0; i < ARRAY_SIZE(refused); i++) {
		assert_int_equal(profile_read(&gpu, refused[i]), -1);
		assert_error("no profile");
	}
	assert_int_equal(profile_read(&gpu, "Mali-G78 MP99999999999999999999"), -1);
	assert_error("cores");
}

static void a_file_overrides_its_base_value_by_value(void **state __maybe_unused)
{
	struct profile base;

	assert_int_equal(profile_read(&base, "h100"), 0);
	assert_int_equal(read_text(ON_H100(SET("op.exp", "{\"cvt\": 7}"))), 0);
	assert_memory_equal(&gpu.recipes[COST_EXP], &(struct recipe){ .count[PIPE_CVT] = 7 },
			    sizeof(struct recipe));
	assert_int_equal(read_text(ON_H100(SET("cores", "3") "," SET("sfu_latency", "2.5"))), 0);
	assert_int_equal(gpu.cores, 3);
	assert_near(gpu.latency[PIPE_SFU], 2.5, 0);
	assert_int_equal(gpu.l2_bytes, base.l2_bytes);
	assert_int_equal(count_values(&gpu), count_values(&base));
	assert_true(profile_count(&gpu, ORIGIN_GUESSED) > profile_count(&base, ORIGIN_GUESSED));
	assert_string_not_equal(gpu.checked_against, base.checked_against);
}

static void a_profile_based_on_a_g710_is_still_for_a_g610(void **state __maybe_unused)
{
	assert_int_equal(read_text("{\"format\": 1, \"base\": \"mali-g710\", \"values\": {}}"), 0);
	assert_true(profile_is_for(&gpu, "Mali-G610 r0p0"));
}

static void numbers_are_written_as_in_a_manifest(void **state __maybe_unused)
{
	assert_int_equal(read_text("{\"format\": 1.0, \"base\": \"h100\", \"values\": {}}"), 0);
	assert_int_equal(read_text(ON_H100(SET("clock_mhz", "\"848.5\""))), 0);
	assert_near(gpu.clock_mhz, 848.5, 0);
	assert_refused(ON_H100(SET("clock_mhz", "\"nan\"")), "expected a number from 1 to");
}

static void a_wrong_value_is_named(void **state __maybe_unused)
{
	assert_refused(ON_H100(SET("coers", "3")), "values.coers: no such value");
	assert_refused(ON_H100(SET("cores", "1.5")), "values.cores.value: expected a whole number");
	assert_refused(ON_H100(SET("clock_mhz", "0")), "values.clock_mhz.value: expected a number");
	assert_refused(ON_H100(SET("op.exp", "{}")), "at least one instruction");
	assert_refused(ON_H100(SET("op.exp", "{\"alu\": 1}")), "values.op.exp.value.alu");
	assert_refused(ON_H100("\"cores\": 3"), "values.cores: expected");
	assert_refused(ON_H100("\"cores\": {\"value\": 3}"), "values.cores.origin: missing");
}

static void a_wrong_file_is_refused(void **state __maybe_unused)
{
	assert_refused("{\"format\": 2}", "format: expected 1");
	assert_refused("{\"format\": 1, \"base\": \"v100\"}", "base: expected a shipped profile");
	assert_refused("{\"format\": 1, \"values\": {}}", "missing; add it, or name a shipped");
	assert_refused("{\"format\": 1,\n", "line 2: not valid JSON");
}

static void values_that_contradict_each_other_are_refused(void **state __maybe_unused)
{
	assert_refused(ON_H100(SET("warp_width", "24")), "powers of 2");
	assert_refused(ON_H100(SET("line_bytes", "32") "," SET("sector_bytes", "64")),
		       "rising order");
	assert_refused(ON_H100(SET("schedulers", "1") "," SET("max_threads", "8192")),
		       "max_threads");
	assert_refused(ON_H100(SET("max_threads", "32")), "max_group_items");
	assert_refused(ON_H100(SET("banks", "0")), "banks is 0");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_shipped_profile_is_whole),
		cmocka_unit_test(a_mali_finds_the_profile_that_covers_it),
		cmocka_unit_test(a_file_overrides_its_base_value_by_value),
		cmocka_unit_test(a_profile_based_on_a_g710_is_still_for_a_g610),
		cmocka_unit_test(numbers_are_written_as_in_a_manifest),
		cmocka_unit_test(a_wrong_value_is_named),
		cmocka_unit_test(a_wrong_file_is_refused),
		cmocka_unit_test(values_that_contradict_each_other_are_refused),
	};

	return cmocka_run_group_tests_name("profile", tests, NULL, NULL);
}
