// SPDX-License-Identifier: GPL-2.0
/*
 * That a finding has the times and the evidence of the event behind it. Events are planted in
 * captures of a G78 whose work comes in frames: it writes and shades early in each frame, and
 * counts the pixels late.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/diagnosis.h"
#include "base/units.h"
#include "metrics/gpu.h"
#include "support.h"

#define G78_ID 0x92020010
#define BUS_BYTES 16
#define PIXELS_PER_TASK 1024
#define THREADS_PER_WARP 16
#define PIXELS_PER_S 4e9
#define STEP_NS (100 * NS_PER_US)
#define LENGTH_NS (3 * NS_PER_S)
#define TRIALS 40

enum {
	WRITES,
	TILE_WRITES,
	WARPS,
	TASKS,
	COUNTERS
};

/* An overdraw of 0 is an idle GPU. */
struct load {
	double write_bw;
	double overdraw;
};

/* With a @frame_ns of 0 the work is even. */
struct scene {
	uint64_t interval_ns;
	uint64_t frame_ns;
	struct load usual, during;
	struct stretch event;
};

static void add_step(const struct scene *scene, uint64_t ns, double *totals)
{
	const bool is_in_event = ns >= scene->event.start_ns && ns < scene->event.end_ns;
	const struct load *load = is_in_event ? &scene->during : &scene->usual;
	const double pixels = load->overdraw ? PIXELS_PER_S * seconds(STEP_NS) : 0;
	const bool is_early = scene->frame_ns && ns % scene->frame_ns < scene->frame_ns / 2;
	const double early = scene->frame_ns ? 2 * is_early : 1;

	totals[WRITES] += early * load->write_bw * seconds(STEP_NS) / BUS_BYTES;
	totals[TILE_WRITES] += is_in_event * 0.6 * early * load->write_bw * seconds(STEP_NS) /
			       BUS_BYTES;
	totals[WARPS] += early * load->overdraw * pixels / THREADS_PER_WARP;
	totals[TASKS] += (2 - early) * pixels / PIXELS_PER_TASK;
}

static struct capture *record(const struct scene *scene)
{
	static const char *const names[COUNTERS] = { "MaliExtBusWrBt", "MaliSCBusTileWrBt",
						     "MaliFragWarp", "MaliFragQueueTask" };
	struct draft draft = { .description.gpu = { G78_ID, 1, 1, .bus_bytes = BUS_BYTES } };
	struct source *mali = description_add_source(&draft.description, SOURCE_MALI, "mali",
						     scene->interval_ns);
	double exact[COUNTERS] = { 0 };
	uint64_t totals[COUNTERS];

	for (int i = 0; i < COUNTERS; i++) {
		const struct counter counter = { .config = catalog_find(names[i], "G78")->config,
						 .instances = 1 };

		source_add_counter(mali, &counter);
	}
	draft_begin(&draft);
	for (uint64_t ns = 0; ns <= LENGTH_NS; ns += STEP_NS) {
		const struct record sample = { .time_ns = NS_PER_S + ns, .totals = totals };

		for (int i = 0; i < COUNTERS; i++)
			totals[i] = (uint64_t)exact[i];
		if (ns % scene->interval_ns == 0)
			assert_int_equal(writer_add(draft.writer, 0, &sample), 0);
		add_step(scene, ns, exact);
	}
	return draft_finish(&draft);
}

struct result {
	struct capture *capture;
	struct diagnosis diagnosis;
};

static void diagnose(struct result *result, const struct scene *scene)
{
	struct window_sink sink;

	result->capture = record(scene);
	assert_int_equal(diagnosis_init(&result->diagnosis, &result->capture->description,
					&(struct settings){ 0 }, &(struct thresholds){ 0 }),
			 0);
	sink = diagnosis_sink(&result->diagnosis, LENGTH_NS);
	assert_int_equal(windows_walk(result->capture, 0, LENGTH_NS, &sink, 1, NULL), 0);
	diagnosis_finish(&result->diagnosis);
}

static void result_free(struct result *result)
{
	diagnosis_free(&result->diagnosis);
	capture_close(result->capture);
}

static void assert_within(double actual, double expected, double tolerance)
{
	if (!(fabs(actual - expected) <= tolerance))
		fail_msg("%g is not within %g of %g", actual, tolerance, expected);
}

/* The finding of rule @code, which must have one stretch, within @slack_ns of @event at each end. */
static const struct finding *assert_found(const struct result *result, const char *code,
					  struct stretch event, uint64_t slack_ns)
{
	const struct finding *finding = result->diagnosis.findings;
	const struct finding *end = finding + result->diagnosis.nr_findings;

	while (finding < end && finding->rule != rule_by_code(code))
		finding++;
	assert_true(finding < end);
	assert_int_equal(finding->nr_stretches, 1);
	assert_within(seconds(finding->stretches->start_ns), seconds(event.start_ns),
		      seconds(slack_ns));
	assert_within(seconds(finding->stretches->end_ns), seconds(event.end_ns),
		      seconds(slack_ns));
	return finding;
}

static uint64_t random_ns(uint64_t *seed, uint64_t least_ms, uint64_t most_ms)
{
	return least_ms * NS_PER_MS + next_random(seed) % ((most_ms - least_ms) * NS_PER_MS);
}

/*
 * Short samples are gathered into slices of 5 ms. A frame that a sample cuts may be lost at an edge,
 * after one that the event fills only in part. And samples that are a little longer than a frame see
 * the work swell and fade in a slow beat, within which an edge may be anywhere.
 */
static uint64_t most_error_ns(uint64_t interval_ns, uint64_t frame_ns)
{
	const uint64_t slice_ns = interval_ns + (interval_ns < 5 * NS_PER_MS ? 5 * NS_PER_MS : 0);

	if (interval_ns > frame_ns && interval_ns < 2 * frame_ns)
		return interval_ns * frame_ns / (interval_ns - frame_ns);
	return slice_ns + 2 * frame_ns;
}

/* Each event fills enough of some window for its rules to hold there. */
static void plant(struct load usual, struct load during, uint64_t frame_ns, uint64_t least_ms)
{
	static const uint64_t intervals_ms[] = { 1, 2, 10, 20 };
	uint64_t seed = 19 + frame_ns;
	double error_s = 0;

	for (size_t trial = 0; trial < TRIALS; trial++) {
		const uint64_t interval_ns = intervals_ms[trial % ARRAY_SIZE(intervals_ms)] *
					     NS_PER_MS;
		const uint64_t start_ns = random_ns(&seed, 500, 1000);
		const uint64_t length_ns = random_ns(&seed, least_ms,
						     trial % 3 ? least_ms + 150 : 1400);
		const struct scene scene = {
			interval_ns, frame_ns, usual, during, { start_ns, start_ns + length_ns }
		};
		const uint64_t slack_ns = most_error_ns(interval_ns, frame_ns);
		/* The stretch may have one more or one fewer half of a frame than its share. */
		const double share = 0.06 + 1.5 * (double)frame_ns / (double)length_ns;
		const struct finding *symptom, *cause;
		struct result result;

		diagnose(&result, &scene);
		symptom = assert_found(&result, "W", scene.event, slack_ns);
		assert_within(symptom->evidence.comparisons[0].value, during.write_bw,
			      share * during.write_bw);
		cause = assert_found(&result, "W3", scene.event, slack_ns);
		assert_true(cause->stretches->start_ns >= symptom->stretches->start_ns &&
			    cause->stretches->end_ns <= symptom->stretches->end_ns);
		symptom = assert_found(&result, "O", scene.event, slack_ns);
		assert_within(symptom->evidence.comparisons[0].value, during.overdraw,
			      share * during.overdraw);
		error_s += fabs(seconds(symptom->stretches->start_ns) - seconds(start_ns)) +
			   fabs(seconds(symptom->stretches->end_ns) - seconds(scene.event.end_ns));
		result_free(&result);
	}
	/* The slices are 11 ms on average, and an edge is off by half of one. */
	error_s /= 2 * TRIALS;
	print_message("frames of %.1f ms: an edge is off by %.1f ms on average\n",
		      1e3 * seconds(frame_ns), 1e3 * error_s);
	assert_within(error_s, 0, seconds(6 * NS_PER_MS + frame_ns));
}

static const struct load idle, calm = { 0.5e9, 2 }, heavy = { 2e9, 3.2 }, spike = { 12e9, 16 };

static void a_spike_is_found_to_a_sample(void **state __maybe_unused)
{
	plant(calm, spike, 0, 60);
}

static void a_small_rise_is_found_to_a_sample(void **state __maybe_unused)
{
	plant(calm, heavy, 0, 400);
}

static void work_after_idle_time_is_found_to_a_sample(void **state __maybe_unused)
{
	plant(idle, spike, 0, 100);
}

static void an_event_among_frames_is_found_to_about_a_frame(void **state __maybe_unused)
{
	for (uint64_t hz = 30; hz <= 120; hz *= 2) {
		plant(calm, spike, NS_PER_S / hz, 120);
		plant(calm, heavy, NS_PER_S / hz, 500);
	}
}

/* Each of its two windows writes 1.65 GB/s, of which tiles are 49%. */
static void a_cause_that_the_windows_dilute_is_found_with_its_symptom(void **state __maybe_unused)
{
	const struct scene scene = {
		NS_PER_MS, 0, calm, { 3.375e9, 2 }, { 900 * NS_PER_MS, 1100 * NS_PER_MS }
	};
	struct result result;

	diagnose(&result, &scene);
	assert_found(&result, "W", scene.event, 0);
	assert_within(assert_found(&result, "W3", scene.event, 0)->evidence.comparisons[0].value,
		      60, 0.01);
	result_free(&result);
}

static void a_steady_state_keeps_its_whole_length(void **state __maybe_unused)
{
	const struct scene scene = { NS_PER_MS, NS_PER_S / 30, .usual = heavy };
	struct result result;

	diagnose(&result, &scene);
	assert_found(&result, "W", (struct stretch){ 0, LENGTH_NS }, 0);
	assert_found(&result, "O", (struct stretch){ 0, LENGTH_NS }, 0);
	result_free(&result);
}

/* A window has 7.5 of these frames, so every other one is past the limit of 1.5 GB/s. */
static void a_load_at_its_limit_is_not_cut_to_its_bursts(void **state __maybe_unused)
{
	const struct scene scene = { NS_PER_MS, NS_PER_S / 30, .usual = { 1.48e9, 1 } };
	struct result result;

	diagnose(&result, &scene);
	assert_int_equal(result.diagnosis.findings->held_ns, LENGTH_NS / 2);
	assert_within(result.diagnosis.findings->evidence.comparisons[0].value, 1.48e9 * 8 / 7.5,
		      1e7);
	result_free(&result);
}

/* The pauses are of 1 to 5 ms, but for one of a second after each thousand stretches. */
static void past_the_bound_the_nearest_stretches_are_joined(void **state __maybe_unused)
{
	const size_t added = 100000;
	struct finding finding = { 0 };
	size_t long_pauses = 0;
	uint64_t seed = 7, ns = 0;

	for (size_t i = 0; i < added; i++) {
		ns += i % 1000 ? random_ns(&seed, 1, 5) : NS_PER_S;
		finding_add_stretch(&finding, (struct stretch){ ns, ns + NS_PER_MS });
		ns += NS_PER_MS;
		assert_true(i < 10000 ?
				    finding.nr_stretches == i + 1 :
				    finding.nr_stretches > 9000 && finding.nr_stretches <= 10000);
	}
	assert_int_equal(finding.occurrences, added);
	assert_int_equal(finding.held_ns, added * NS_PER_MS);
	assert_int_equal(finding.stretches[0].start_ns, NS_PER_S);
	assert_int_equal(finding.stretches[finding.nr_stretches - 1].end_ns, ns);
	for (size_t i = 1; i < finding.nr_stretches; i++) {
		const struct stretch *stretch = &finding.stretches[i];

		assert_true(stretch->start_ns > stretch[-1].end_ns);
		long_pauses += stretch->start_ns - stretch[-1].end_ns == NS_PER_S;
	}
	assert_int_equal(long_pauses, added / 1000 - 1);
	free(finding.stretches);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_spike_is_found_to_a_sample),
		cmocka_unit_test(a_small_rise_is_found_to_a_sample),
		cmocka_unit_test(work_after_idle_time_is_found_to_a_sample),
		cmocka_unit_test(an_event_among_frames_is_found_to_about_a_frame),
		cmocka_unit_test(a_cause_that_the_windows_dilute_is_found_with_its_symptom),
		cmocka_unit_test(a_steady_state_keeps_its_whole_length),
		cmocka_unit_test(a_load_at_its_limit_is_not_cut_to_its_bursts),
		cmocka_unit_test(past_the_bound_the_nearest_stretches_are_joined),
	};

	return cmocka_run_group_tests_name("stretches", tests, NULL, NULL);
}
