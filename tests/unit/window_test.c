// SPDX-License-Identifier: GPL-2.0
#include "metrics/histogram.h"
#include "metrics/live.h"
#include "metrics/walk.h"
#include "support.h"

struct seen {
	size_t windows;
	uint64_t end_ns;
	uint64_t counts[2];
	uint64_t counted_ns;
	uint64_t missing_ns;
	uint64_t firsts[8];
};

static int note(void *context, const struct window *window)
{
	struct seen *seen = context;

	assert_int_equal(window->start_ns, seen->end_ns);
	seen->end_ns = window->end_ns;
	if (seen->windows < ARRAY_SIZE(seen->firsts))
		seen->firsts[seen->windows] = window->tallies[0].counts[0];
	seen->windows++;
	seen->counts[0] += window->tallies[0].counts[0];
	seen->counts[1] += window->tallies[1].counts[0];
	seen->counted_ns += tally_counted_ns(&window->tallies[0]);
	return 0;
}

static void walk(struct capture *capture, const struct window_sink *sinks, size_t nr_sinks)
{
	assert_int_equal(windows_walk(capture, 0, capture->end_ns - capture->start_ns, sinks,
				      nr_sinks, NULL),
			 0);
	capture_close(capture);
}

static void begin_two_sources(struct draft *draft)
{
	draft_add_source(draft, SOURCE_PMU, 1);
	draft_add_source(draft, SOURCE_MALI, 1);
	draft_begin(draft);
}

static void a_sample_is_shared_in_proportion_and_a_sliver_joins(void **state __maybe_unused)
{
	static const uint64_t times[] = { 1000, 1150, 1305 }, totals[] = { 0, 300, 455 };
	struct seen seen = { 0 };
	const struct window_sink sink = { { 100, .shortest_ns = 10 }, note, &seen };
	struct draft draft = { 0 };

	begin_two_sources(&draft);
	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		writer_add(draft.writer, 0,
			   &(struct record){ .time_ns = times[i], .totals = &totals[i] });
	walk(draft_finish(&draft), &sink, 1);
	assert_int_equal(seen.windows, 3);
	assert_int_equal(seen.firsts[0], 200);
	assert_int_equal(seen.firsts[1], 100 + 50);
	assert_int_equal(seen.firsts[2], 105);
}

/* The second source's chunks all come after the first's, as behind a hung GPU. */
static void windows_of_any_length_add_up_exactly(void **state __maybe_unused)
{
	for (uint64_t round = 1; round <= 100; round++) {
		uint64_t seed = round, totals[2] = { 0 }, counted_ns = 0;
		struct seen seen[2] = { 0 };
		const struct window_sink sinks[] = {
			{ { .length_ns = 1 + next_random(&seed) % 300 }, note, &seen[0] },
			{ { 1 + next_random(&seed) % 9000, .shortest_ns = 500 }, note, &seen[1] }
		};
		struct draft draft = { 0 };

		begin_two_sources(&draft);
		for (size_t source = 0; source < 2; source++) {
			struct record record = { .time_ns = 1 + next_random(&seed) % 500,
						 .totals = &totals[source] };

			writer_add(draft.writer, source, &record);
			for (int i = 0; i < 100; i++) {
				uint64_t step_ns = 4 + next_random(&seed) % 1000;
				uint64_t gap_ns = i % 7 ? 0 : next_random(&seed) % (step_ns / 2);

				record.time_ns += step_ns;
				record.gap_ns[GAP_SUSPEND] += gap_ns;
				record.gap_ns[GAP_RESET] += gap_ns;
				totals[source] += next_random(&seed) >> (8 + i % 56);
				counted_ns += source ? 0 : step_ns - 2 * gap_ns;
				writer_add(draft.writer, source, &record);
			}
			writer_flush(draft.writer);
		}
		walk(draft_finish(&draft), sinks, ARRAY_SIZE(sinks));
		for (size_t i = 0; i < ARRAY_SIZE(seen); i++) {
			assert_memory_equal(seen[i].counts, totals, sizeof(totals));
			assert_int_equal(seen[i].counted_ns, counted_ns);
		}
	}
}

static uint64_t next_listed_edge(void *context, uint64_t start_ns)
{
	static const uint64_t edges[] = { 10, 250, UINT64_MAX, UINT64_MAX };
	const struct seen *seen = context;

	assert_int_equal(start_ns, seen->end_ns);
	return edges[seen->windows];
}

static void a_function_places_the_edges_beside_a_grid(void **state __maybe_unused)
{
	static const uint64_t times[] = { 1000, 1150, 1300 }, totals[] = { 0, 300, 450 };
	struct seen uneven = { 0 }, grid = { 0 };
	const struct window_sink sinks[] = { { { .next = next_listed_edge }, note, &uneven },
					     { { .length_ns = 100 }, note, &grid } };
	struct draft draft = { 0 };

	begin_two_sources(&draft);
	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		writer_add(draft.writer, 0,
			   &(struct record){ .time_ns = times[i], .totals = &totals[i] });
	walk(draft_finish(&draft), sinks, ARRAY_SIZE(sinks));
	assert_int_equal(uneven.windows, 3);
	assert_int_equal(uneven.firsts[0], 20);
	assert_int_equal(uneven.firsts[1], 280 + 100);
	assert_int_equal(uneven.firsts[2], 50);
	assert_int_equal(grid.windows, 3);
	assert_int_equal(grid.firsts[1], 100 + 50);
}

/* 60% of the sample lies before the span, and so its one count does. */
static void a_sample_from_before_the_capture_is_shared_from_its_own_start(void **state
									  __maybe_unused)
{
	const uint64_t zero = 0, one = 1;
	struct seen seen = { .end_ns = 30 };
	const struct window_sink sink = { { .length_ns = 100 }, note, &seen };
	struct draft draft = { 0 };
	struct capture *capture;

	draft_add_source(&draft, SOURCE_PMU, 1);
	draft_add_source(&draft, SOURCE_CONTEXT, 1);
	draft_begin(&draft);
	for (size_t source = 0; source < 2; source++) {
		writer_add(draft.writer, source,
			   &(struct record){ source ? 970 : 1000, .totals = &zero });
		writer_add(draft.writer, source, &(struct record){ 1070, .totals = &one });
	}
	capture = draft_finish(&draft);
	assert_int_equal(windows_walk(capture, 30, 70, &sink, 1, NULL), 0);
	assert_int_equal(seen.windows, 1);
	assert_int_equal(seen.counts[1], 0);
	capture_close(capture);
}

static int ignore(void *context __maybe_unused, const struct window *window __maybe_unused)
{
	return 0;
}

/* The sample has 7 counts and a gap of 30 ns in 100 ns. By 40 and 80 ns it had 2.8 and 5.6 counts. */
static int check_share(void *context, const struct window *window)
{
	static const uint64_t counts[] = { 3, 3, 1 }, gaps_ns[] = { 12, 12, 6 };
	size_t *index = context;

	assert_true(*index < ARRAY_SIZE(counts));
	assert_int_equal(window->tallies[0].counts[0], counts[*index]);
	assert_int_equal(window->tallies[0].gap_ns[GAP_RESET], gaps_ns[*index]);
	++*index;
	return 0;
}

/* A series is cut beside the diagnosis's slices, but a trace's windows in a walk of their own. */
static void a_window_is_the_same_whatever_other_sinks_cut(void **state __maybe_unused)
{
	const uint64_t zero = 0, total = 7;
	struct draft draft = { 0 };
	struct capture *capture;

	begin_two_sources(&draft);
	writer_add(draft.writer, 0, &(struct record){ 1000, .totals = &zero });
	writer_add(draft.writer, 0,
		   &(struct record){ 1100, .gap_ns[GAP_RESET] = 30, .totals = &total });
	capture = draft_finish(&draft);
	for (uint64_t other_ns = 1; other_ns <= 100; other_ns++) {
		size_t windows = 0;
		const struct window_sink sinks[] = { { { .length_ns = 40 }, check_share, &windows },
						     { { .length_ns = other_ns }, ignore, NULL } };

		assert_int_equal(windows_walk(capture, 0, 100, sinks, ARRAY_SIZE(sinks), NULL), 0);
		assert_int_equal(windows, 3);
	}
	capture_close(capture);
}

static void note_live(void *context, const struct window *window)
{
	struct seen *seen = context;

	seen->counts[1] += window->tallies[1].counts[0];
	seen->missing_ns += window->tallies[0].missing_ns + window->tallies[1].missing_ns;
}

/* The first source's record from after the sleep is read before the second's from before it. */
static void a_long_sleep_does_not_push_out_the_windows_before_it(void **state __maybe_unused)
{
	const uint64_t zero = 0, spike = 777, awake_ns = 3600 * NS_PER_S;
	const struct record first = { NS_PER_S, .totals = &zero };
	struct record after = { awake_ns, .totals = &zero };
	struct draft draft = { 0 };
	struct seen seen = { 0 };
	struct live *live;

	draft_add_source(&draft, SOURCE_PMU, 1);
	draft_add_source(&draft, SOURCE_MALI, 1);
	live = live_new(&draft.description, NS_PER_S, 100 * NS_PER_MS, note_live, &seen);
	live_add(live, 0, &first);
	live_add(live, 1, &first);
	after.gap_ns[GAP_SUSPEND] = awake_ns - NS_PER_S;
	live_add(live, 0, &after);
	live_add(live, 1, &(struct record){ NS_PER_S + 50 * NS_PER_MS, .totals = &spike });
	after.gap_ns[GAP_SUSPEND] -= 50 * NS_PER_MS;
	after.totals = &spike;
	live_add(live, 1, &after);
	live_flush(live, awake_ns);
	assert_int_equal(seen.counts[1], spike);
	assert_int_equal(seen.missing_ns, 0);
	live_free(live);
	description_free(&draft.description);
}

static void note_live_counts(void *context, const struct window *window)
{
	note(context, window);
}

/* Neither the order of the sources nor the interval of one that is no hardware may matter. */
static void a_late_sample_gives_only_its_part_in_open_windows(void **state __maybe_unused)
{
	const uint64_t zero = 0, total = 1000, start_ns = NS_PER_S;
	const struct record first = { start_ns, .totals = &zero };
	const struct record last = { start_ns + NS_PER_S, .totals = &total };
	struct draft draft = { 0 };
	struct seen seen = { 0 };
	struct live *live;

	draft_add_source(&draft, SOURCE_CONTEXT, 1);
	draft_add_source(&draft, SOURCE_MALI, 1);
	draft_add_source(&draft, SOURCE_PMU, 1);
	draft.description.sources[0].interval_ns = 10 * NS_PER_S;
	live = live_new(&draft.description, start_ns, 100 * NS_PER_MS, note_live_counts, &seen);
	live_add(live, 1, &first);
	live_add(live, 2, &first);
	live_add(live, 2, &last);
	/* The windows wait for the GPU for 500 ms and two intervals. */
	live_flush(live, last.time_ns);
	assert_int_equal(seen.windows, 4);
	live_add(live, 1, &last);
	live_finish(live);
	assert_int_equal(seen.windows, 10);
	assert_int_equal(seen.counts[1], 600);
	live_free(live);
	description_free(&draft.description);
}

static void percentiles_are_within_their_stated_error(void **state __maybe_unused)
{
	struct histogram histogram = { 0 }, negative = { 0 };

	for (int i = 0; i < 10000; i++)
		histogram_add(&histogram, (i * 7919 % 10000 + 1) * 1e6);
	assert_near(histogram_percentile(&histogram, 95), 9500e6, 0.008);
	assert_true(histogram_percentile(&histogram, 100) == 10000e6);
	for (int i = -19; i <= 0; i++)
		histogram_add(&negative, i);
	assert_true(histogram_percentile(&negative, 95) == -1);
	assert_true(histogram_percentile(&negative, 100) == 0);
	histogram_free(&histogram);
	histogram_free(&negative);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sample_is_shared_in_proportion_and_a_sliver_joins),
		cmocka_unit_test(windows_of_any_length_add_up_exactly),
		cmocka_unit_test(a_function_places_the_edges_beside_a_grid),
		cmocka_unit_test(a_sample_from_before_the_capture_is_shared_from_its_own_start),
		cmocka_unit_test(a_window_is_the_same_whatever_other_sinks_cut),
		cmocka_unit_test(a_late_sample_gives_only_its_part_in_open_windows),
		cmocka_unit_test(a_long_sleep_does_not_push_out_the_windows_before_it),
		cmocka_unit_test(percentiles_are_within_their_stated_error),
	};

	return cmocka_run_group_tests_name("window", tests, NULL, NULL);
}
