// SPDX-License-Identifier: GPL-2.0
/* That the tables of the diagnosis are well formed, and how findings are kept over time. */
#include "analysis/diagnosis.h"
#include "metrics/gpu.h"
#include "support.h"

#define G78_ID 0x92020010
#define WINDOW_NS (250 * NS_PER_MS)
#define ON_RIG(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

static int comes_earlier(void *rule, const char *name)
{
	assert_true(check_by_id(name) ||
		    (rule_by_code(name) && rule_by_code(name) < (struct rule *)rule));
	return 0;
}

static void rules_name_only_what_exists_before_them(void **state __maybe_unused)
{
	for (size_t i = 0; i < rule_book()->nr_rules; i++) {
		struct rule *rule = &rule_book()->rules[i];
		const char *evidence = rule->evidence;
		size_t named = 1, found = 0;
		bool negated;

		expr_free(expr_parse(rule->when, comes_earlier, rule));
		assert_true(!rule->assumes || check_by_id(rule->assumes));
		if (!rule->title)
			continue;
		/* Only those of frames, memory and context are under neither branch. */
		assert_true(rule->parent || strchr("HJMPT", rule->code[0]));
		assert_non_null(rule->advice[0]);
		if (!evidence) {
			assert_true(rule->for_frames);
			continue;
		}
		for (const char *at = evidence; *at; at++)
			named += *at == ',';
		while (evidence_next(&evidence, &negated))
			found++;
		assert_int_equal(found, named);
	}
}

static void rules_bind_on_every_gpu(void **state __maybe_unused)
{
	for (const struct gpu_model *model = gpu_models(); model->name; model++) {
		struct description description = { .gpu.id = (uint64_t)model->product << 16 };
		struct judge *judge;

		description_add_source(&description, SOURCE_MALI, "mali", 0);
		judge = judge_new(&description, &(struct settings){ 0 }, &(struct thresholds){ 0 });
		assert_non_null(judge);
		judge_free(judge);
		description_free(&description);
	}
}

enum {
	ACTIVE,
	FRAGMENT,
	NON_FRAGMENT,
	WRITES,
	VISIBLE,
	FACE_CULLED,
	Z_CULLED,
	TINY,
	COUNTERS
};

/* A G78 at 1 GHz that gets windows of 250 ms. */
struct rig {
	struct description description;
	struct diagnosis diagnosis;
	struct window_sink sink;
	struct window window;
};

static int set_up(void **state)
{
	static const char *const names[COUNTERS] = {
		"MaliGPUActiveCy",	  "MaliFragQueueActiveCy", "MaliNonFragQueueActiveCy",
		"MaliExtBusWrBt",	  "MaliGeomVisiblePrim",   "MaliGeomFaceXYPlaneCullPrim",
		"MaliGeomZPlaneCullPrim", "MaliGeomSampleCullPrim"
	};
	static struct rig rig;
	struct source *mali;

	rig = (struct rig){ .description.gpu = { G78_ID, 1, 1, .bus_bytes = 16 } };
	mali = description_add_source(&rig.description, SOURCE_MALI, "mali", NS_PER_MS);
	for (int i = 0; i < COUNTERS; i++) {
		const struct counter counter = { .config = catalog_find(names[i], "G78")->config,
						 .instances = 1 };

		source_add_counter(mali, &counter);
	}
	window_init(&rig.window, &rig.description);
	diagnosis_init(&rig.diagnosis, &rig.description, &(struct settings){ .gpu_hz = 1e9 },
		       &(struct thresholds){ 0 });
	rig.sink = diagnosis_sink(&rig.diagnosis, 100 * NS_PER_S);
	*state = &rig;
	return rig.diagnosis.window_ns != WINDOW_NS;
}

static int tear_down(void **state)
{
	struct rig *rig = *state;

	diagnosis_free(&rig->diagnosis);
	window_free(&rig->window, &rig->description);
	description_free(&rig->description);
	return 0;
}

/* @millions are each counter's, in a second. */
static void play(struct rig *rig, int windows, const uint64_t millions[COUNTERS])
{
	for (int i = 0; i < COUNTERS; i++)
		rig->window.tallies[0].counts[i] = millions[i] * 1000000 / 4;
	rig->window.tallies[0].covered_ns = WINDOW_NS;
	while (windows--) {
		rig->window.start_ns = rig->window.end_ns;
		rig->window.end_ns += WINDOW_NS;
		rig->sink.take(rig->sink.context, &rig->window);
	}
}

static const uint64_t quiet[COUNTERS], writing[COUNTERS] = { [WRITES] = 125 };

static void every_stretch_is_kept(void **state)
{
	struct rig *rig = *state;
	const struct finding *finding;

	for (int windows = 1; windows <= 20; windows++) {
		play(rig, windows, writing);
		play(rig, 1, quiet);
	}
	diagnosis_finish(&rig->diagnosis);
	assert_int_equal(rig->diagnosis.nr_findings, 1);
	finding = rig->diagnosis.findings;
	assert_true(rig->diagnosis.nr_judged > 0);
	assert_int_equal(finding->occurrences, 20);
	assert_int_equal(finding->held_ns, 210 * WINDOW_NS);
	assert_near(finding->evidence.comparisons[0].value, 2e9, 1e-12);
	assert_int_equal(finding->nr_stretches, 20);
	for (size_t i = 0; i < 20; i++)
		assert_int_equal(finding->stretches[i].end_ns - finding->stretches[i].start_ns,
				 (1 + i) * WINDOW_NS);
}

static void a_stretch_ends_where_the_windows_skip_time(void **state)
{
	static const struct stretch expected[] = { { 0, 3 * WINDOW_NS },
						   { 7 * WINDOW_NS, 8 * WINDOW_NS } };
	struct rig *rig = *state;

	play(rig, 3, writing);
	rig->window.end_ns += 4 * WINDOW_NS;
	play(rig, 1, writing);
	diagnosis_finish(&rig->diagnosis);
	assert_int_equal(rig->diagnosis.findings->nr_stretches, 2);
	assert_memory_equal(rig->diagnosis.findings->stretches, expected, sizeof(expected));
}

/* The rules of throttling and contention take a missing value as false, and so never lack a result. */
static void a_rule_that_lacks_its_values_is_not_counted_as_judged(void **state)
{
	struct rig *rig = *state;

	rig->window.tallies[0].gap_ns[GAP_PROTECTED] = WINDOW_NS;
	play(rig, 2, quiet);
	diagnosis_finish(&rig->diagnosis);
	assert_int_equal(rig->diagnosis.nr_judged, 0);
}

static void a_rule_that_a_change_of_scene_mimics_needs_two_windows(void **state)
{
	static const uint64_t halves[COUNTERS] = {
		[ACTIVE] = 1000, [FRAGMENT] = 500, [NON_FRAGMENT] = 500
	};
	struct rig *rig = *state;

	play(rig, 1, halves);
	play(rig, 1, quiet);
	play(rig, 2, halves);
	diagnosis_finish(&rig->diagnosis);
	assert_string_equal(rig->diagnosis.findings[0].rule->code, "D");
	assert_int_equal(rig->diagnosis.findings[0].held_ns, 2 * WINDOW_NS);
}

static void evidence_that_cancels_out_is_taken_from_one_window(void **state)
{
	uint64_t scene[COUNTERS] = {
		[ACTIVE] = 1000, [NON_FRAGMENT] = 1000, [VISIBLE] = 2, [FACE_CULLED] = 8
	};
	struct rig *rig = *state;
	const struct finding *cause;

	play(rig, 4, scene);
	scene[VISIBLE] = 9;
	scene[FACE_CULLED] = 1;
	play(rig, 4, scene);
	diagnosis_finish(&rig->diagnosis);
	cause = &rig->diagnosis.findings[1];
	assert_string_equal(cause->rule->code, "N1.1");
	assert_int_equal(cause->evidence.count, 1);
	assert_near(cause->evidence.comparisons[0].value, 20, 1e-12);
}

static void a_window_that_was_barely_counted_is_not_judged(void **state)
{
	struct rig *rig = *state;

	rig->window.tallies[0].gap_ns[GAP_PROTECTED] = WINDOW_NS - NS_PER_MS;
	play(rig, 2, writing);
	diagnosis_finish(&rig->diagnosis);
	assert_int_equal(rig->diagnosis.nr_findings, 0);
	assert_string_equal(rig->diagnosis.unjudged[0].why, "too little of the time was counted");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rules_name_only_what_exists_before_them),
		cmocka_unit_test(rules_bind_on_every_gpu),
		ON_RIG(every_stretch_is_kept),
		ON_RIG(a_stretch_ends_where_the_windows_skip_time),
		ON_RIG(a_rule_that_lacks_its_values_is_not_counted_as_judged),
		ON_RIG(a_rule_that_a_change_of_scene_mimics_needs_two_windows),
		ON_RIG(evidence_that_cancels_out_is_taken_from_one_window),
		ON_RIG(a_window_that_was_barely_counted_is_not_judged),
	};

	return cmocka_run_group_tests_name("rules", tests, NULL, NULL);
}
