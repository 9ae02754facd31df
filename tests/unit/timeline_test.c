// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "base/file.h"
#include "capture/timeline.h"
#include "support.h"

/* In ms. The system sleeps for 60 s after the second; then the date is set back by an hour. */
static const uint64_t snapshots[][4] = {
	{ 10000, 8000, 1, 1700000000000 },
	{ 11000, 9000, 2, 1700000001000 },
	{ 71500, 9500, 3, 1700000061500 },
	{ 72500, 10500, 4, 1699996462500 },
};

static struct capture capture_of_snapshots(void)
{
	struct capture capture = { .start_ns = 9900 * NS_PER_MS, .fd = file_temporary() };

	assert_true(file_write_all(capture.fd, CAPTURE_MAGIC, CAPTURE_MAGIC_SIZE));
	for (size_t i = 0; i < ARRAY_SIZE(snapshots); i++) {
		uint8_t chunk[CHUNK_HEADER_SIZE + sizeof(snapshots[i])];
		uint8_t *payload = chunk + CHUNK_HEADER_SIZE;

		for (size_t j = 0; j < ARRAY_SIZE(snapshots[i]); j++)
			put_u64(payload + j * sizeof(uint64_t), snapshots[i][j] * NS_PER_MS);
		chunk_make_header(chunk, CHUNK_CLOCKS, 0, payload, sizeof(snapshots[i]));
		assert_true(file_write_all(capture.fd, chunk, sizeof(chunk)));
	}
	capture.size = (uint64_t)lseek(capture.fd, 0, SEEK_CUR);
	return capture;
}

/* Twice, as a report goes through its windows and then its marks. */
static void assert_times(enum time_base base, const uint64_t expected_ms[5])
{
	static const uint64_t relative_ms[] = { 0, 1200, 30000, 61700, 63100 };
	const struct capture capture = capture_of_snapshots();
	struct timeline timeline;

	assert_int_equal(timeline_open(&timeline, &capture, base), 0);
	for (size_t i = 0; i < 2 * ARRAY_SIZE(relative_ms); i++)
		assert_int_equal(timeline_convert(&timeline, relative_ms[i % 5] * NS_PER_MS),
				 expected_ms[i % 5] * NS_PER_MS);
	timeline_close(&timeline);
	close(capture.fd);
}

static void boottime_runs_on_through_a_sleep(void **state __maybe_unused)
{
	assert_times(TIME_BASE_BOOTTIME, (uint64_t[]){ 9900, 11100, 39900, 71600, 73000 });
}

static void monotonic_stands_still(void **state __maybe_unused)
{
	assert_times(TIME_BASE_MONOTONIC, (uint64_t[]){ 7900, 9100, 9500, 9600, 11000 });
}

static void unix_time_follows_the_date(void **state __maybe_unused)
{
	assert_times(TIME_BASE_UNIX, (uint64_t[]){ 1699999999900, 1700000001100, 1700000029900,
						   1700000061600, 1699996463000 });
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(boottime_runs_on_through_a_sleep),
		cmocka_unit_test(monotonic_stands_still),
		cmocka_unit_test(unix_time_follows_the_date),
	};

	return cmocka_run_group_tests_name("timeline", tests, NULL, NULL);
}
