// SPDX-License-Identifier: GPL-2.0
/* A feed's budgets are judged by the same rules as a report's, and its marks are accounted for. */
#include <unistd.h>

#include "base/file.h"
#include "base/options.h"
#include "view/feed.h"
#include "support.h"

#define FPS 60

/* Feeds a sample a second. Only in the first @with_frames are the frames known. */
static int judge(const char *budget, uint64_t length_s, uint64_t with_frames)
{
	struct budgets budgets = { 0 };
	struct feed feed = { .queue.fd = file_temporary(),
			     .metrics = "fps",
			     .budgets = &budgets,
			     .asked_ns = NS_PER_S };
	struct draft draft = { 0 };
	struct window window;
	int status;

	draft_add_source(&draft, SOURCE_PMU, 1);
	draft_add_source(&draft, SOURCE_FRAMES, 1);
	window_init(&window, &draft.description);
	assert_int_equal(budgets_add(&budgets, budget), 0);
	assert_int_equal(feed_begin(&feed, &draft.description, boottime_ns()), 0);
	for (uint64_t i = 0; i < length_s; i++) {
		struct tally *pmu = &window.tallies[0], *frames = &window.tallies[1];

		window.start_ns = i * NS_PER_S;
		window.end_ns = window.start_ns + NS_PER_S;
		pmu->samples = 1;
		pmu->covered_ns = NS_PER_S;
		frames->covered_ns = NS_PER_S;
		frames->counts[0] = i < with_frames ? FPS * FRAME_PARTS : 0;
		frames->gap_ns[GAP_UNSCHEDULED] = i < with_frames ? 0 : NS_PER_S;
		feed_window(&feed, &window);
	}
	feed_end(&feed);
	window_free(&window, &draft.description);
	description_free(&draft.description);
	status = feed_close(&feed);
	close(feed.queue.fd);
	budgets_free(&budgets);
	return status;
}

static void known_frames_are_judged(void **state __maybe_unused)
{
	assert_int_equal(judge("fps>58", 6, 6), EXIT_DONE);
	assert_int_equal(judge("fps>58", 20, 19), EXIT_DONE);
	assert_int_equal(judge("max(fps)>61", 6, 6), EXIT_BUDGET);
}

static void an_app_that_crashed_early_cannot_pass(void **state __maybe_unused)
{
	assert_int_equal(judge("fps>58", 6, 2), -1);
	assert_int_equal(judge("fps>58", 6, 5), -1);
	assert_int_equal(judge("p95(fps)>58", 6, 2), -1);
}

static void one_sample_has_no_percentile(void **state __maybe_unused)
{
	assert_int_equal(judge("fps>58", 1, 1), EXIT_DONE);
	assert_int_equal(judge("p95(fps)>58", 1, 1), -1);
}

static void every_mark_is_sent_or_counted_as_lost(void **state __maybe_unused)
{
	const uint64_t added = 100000, lost_earlier = 7;
	struct feed_marks marks = { 0 };
	size_t sent;

	for (uint64_t ns = 0; ns < added; ns++)
		feed_marks_add(&marks,
			       &(struct mark){ ns, ns == 2 ? lost_earlier : 0, .text = "t" });
	assert_int_equal(feed_marks_before(&marks, 10), 10);
	feed_marks_remove(&marks, 10, false);
	assert_int_equal(marks.list[0].lost, 10 + lost_earlier);

	sent = feed_marks_before(&marks, added);
	assert_in_range(sent, 1000, added / 2);
	feed_marks_remove(&marks, sent, true);
	feed_marks_add(&marks, &(struct mark){ .time_ns = added });
	assert_int_equal(marks.list[0].lost, added - sent - 10);
	feed_marks_free(&marks);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(known_frames_are_judged),
		cmocka_unit_test(an_app_that_crashed_early_cannot_pass),
		cmocka_unit_test(one_sample_has_no_percentile),
		cmocka_unit_test(every_mark_is_sent_or_counted_as_lost),
	};

	return cmocka_run_group_tests_name("feed", tests, NULL, NULL);
}
