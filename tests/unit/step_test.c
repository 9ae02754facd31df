// SPDX-License-Identifier: GPL-2.0
/* A rail that is quiet for a while and else loud, read at every phase of its samples. */
#include "base/text.h"
#include "metrics/evaluator.h"
#include "metrics/walk.h"
#include "support.h"

#define SAMPLE_MS UINT64_C(161)
#define SAMPLES 20
#define LOUD_MW 4000
#define QUIET_MW 1000
#define START_NS NS_PER_S

struct stretch_ms {
	uint64_t from_ms, to_ms;
};

static uint64_t microjoules_until(uint64_t ms, struct stretch_ms quiet)
{
	const uint64_t quiet_ms = MIN(ms, quiet.to_ms) - MIN(ms, quiet.from_ms);

	return QUIET_MW * quiet_ms + LOUD_MW * (ms - quiet_ms);
}

/* The sample that ends with record number @lost is a gap, unless that is 0. */
static struct capture *record_rail(struct stretch_ms quiet, uint64_t lost)
{
	const struct mark begin = { START_NS + quiet.from_ms * NS_PER_MS, .kind = MARK_BEGIN };
	struct draft draft = { 0 };
	struct source *rails;

	draft_add_source(&draft, SOURCE_PMU, 1);
	draft_add_source(&draft, SOURCE_RAILS, 1);
	rails = &draft.description.sources[1];
	text_copy(rails->name, sizeof(rails->name), "gpu_rails/chip");
	rails->interval_ns = 160 * NS_PER_MS;
	draft_begin(&draft);
	for (uint64_t i = 0, total = 0; i <= SAMPLES; i++) {
		struct record record = { START_NS + i * SAMPLE_MS * NS_PER_MS, .totals = &total };

		if (i && i != lost)
			total += microjoules_until(i * SAMPLE_MS, quiet) -
				 microjoules_until((i - 1) * SAMPLE_MS, quiet);
		assert_int_equal(writer_add(draft.writer, 0, &record), 0);
		record.gap_ns[GAP_UNSCHEDULED] = lost && i >= lost ? SAMPLE_MS * NS_PER_MS : 0;
		assert_int_equal(writer_add(draft.writer, 1, &record), 0);
	}
	assert_int_equal(writer_add_mark(draft.writer, &begin), 0);
	return draft_finish(&draft);
}

/* Gives NaN if there is no value. It closes the capture. */
static double joules_of(struct capture *capture, struct stretch_ms span)
{
	struct evaluator *evaluator = evaluator_new(&capture->description, &(struct settings){ 0 });
	const int index = evaluator_add(evaluator, "gpu_energy");
	struct window sum;
	double joules;

	window_init(&sum, &capture->description);
	assert_int_equal(windows_walk(capture, span.from_ms * NS_PER_MS, span.to_ms * NS_PER_MS,
				      NULL, 0, &sum),
			 0);
	joules = evaluator_run_for(evaluator, &sum, FOR_REGION)[index].number;
	window_free(&sum, &capture->description);
	evaluator_free(evaluator);
	capture_close(capture);
	return joules;
}

static bool is_near(double joules, uint64_t milliwatts, uint64_t ms)
{
	return fabs(joules * 1e6 / (double)(milliwatts * ms) - 1) < 0.001;
}

static void a_quiet_region_takes_nothing_from_its_loud_neighbours(void **state __maybe_unused)
{
	for (uint64_t from_ms = 2 * SAMPLE_MS; from_ms < 3 * SAMPLE_MS; from_ms += 7) {
		for (uint64_t ms = 410; ms < 700; ms += 70) {
			const struct stretch_ms quiet = { from_ms, from_ms + ms };

			assert_true(is_near(joules_of(record_rail(quiet, 0), quiet), QUIET_MW, ms));
		}
	}
}

static void a_region_is_right_or_has_no_value(void **state __maybe_unused)
{
	for (uint64_t from_ms = 2 * SAMPLE_MS + 1; from_ms < 3 * SAMPLE_MS; from_ms += 8) {
		for (uint64_t ms = 5; ms < 400; ms += 39) {
			const struct stretch_ms quiet = { from_ms, from_ms + ms };
			const double joules = joules_of(record_rail(quiet, 0), quiet);

			assert_true(isnan(joules) || is_near(joules, QUIET_MW, ms));
		}
	}
}

static void a_region_may_begin_in_the_first_sample(void **state __maybe_unused)
{
	for (uint64_t from_ms = 1; from_ms < SAMPLE_MS; from_ms += 9) {
		const struct stretch_ms quiet = { from_ms, from_ms + 1000 };

		assert_true(is_near(joules_of(record_rail(quiet, 0), quiet), QUIET_MW, 1000));
	}
}

static void a_gap_is_filled_in_unless_it_is_over_a_tenth(void **state __maybe_unused)
{
	const struct stretch_ms none = { 0 };

	assert_true(is_near(joules_of(record_rail(none, 3), (struct stretch_ms){ 0, 3000 }),
			    LOUD_MW, 3000));
	assert_true(isnan(joules_of(record_rail(none, 3), (struct stretch_ms){ 0, 1500 })));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_quiet_region_takes_nothing_from_its_loud_neighbours),
		cmocka_unit_test(a_region_is_right_or_has_no_value),
		cmocka_unit_test(a_region_may_begin_in_the_first_sample),
		cmocka_unit_test(a_gap_is_filled_in_unless_it_is_over_a_tenth),
	};

	return cmocka_run_group_tests_name("step", tests, NULL, NULL);
}
