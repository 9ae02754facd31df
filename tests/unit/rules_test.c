// SPDX-License-Identifier: GPL-2.0
/* That the tables of the diagnosis are well formed, and how findings are kept over time. */
#include "analysis/diagnosis.h"
#include "metrics/gpu.h"
#include "support.h"

#define G78_ID 0x92020010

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
		assert_non_null(rule->parent);
		assert_non_null(rule->advice[0]);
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

/* Stretch n lasts n windows of heavy writing, and one quiet window follows it. */
static void only_lasting_stretches_count_and_the_longest_are_kept(void **state __maybe_unused)
{
	const struct counter writes = { .config = MALI_CONFIG(BLOCK_MEMORY, 47), .instances = 1 };
	struct description description = { .gpu = { G78_ID, 1, 1, 16, "" } };
	const struct finding *finding;
	struct diagnosis diagnosis;
	struct window_sink sink;
	struct window window;

	source_add_counter(description_add_source(&description, SOURCE_MALI, "mali", NS_PER_MS),
			   &writes);
	window_init(&window, &description);
	diagnosis_init(&diagnosis, &description, &(struct settings){ 0 },
		       &(struct thresholds){ 0 });
	sink = diagnosis_sink(&diagnosis, 100 * NS_PER_S);
	assert_int_equal(sink.length_ns, 250 * NS_PER_MS);
	for (int n = 1; n <= 20; n++) {
		for (int i = 0; i <= n; i++) {
			window.start_ns = window.end_ns;
			window.end_ns += sink.length_ns;
			window.tallies[0].covered_ns = sink.length_ns;
			window.tallies[0].counts[0] = i < n ? 2000000000 / 16 / 4 : 0;
			sink.take(sink.context, &window);
		}
	}
	diagnosis_finish(&diagnosis);

	finding = &diagnosis.findings[0];
	assert_int_equal(diagnosis.nr_findings, 1);
	assert_int_equal(finding->occurrences, 19);
	assert_int_equal(finding->held_ns, 209 * sink.length_ns);
	assert_near(finding->evidence[0].value, 2e9, 1e-12);
	for (size_t i = 0; i < MAX_STRETCHES; i++)
		assert_int_equal(finding->stretches[i].end_ns - finding->stretches[i].start_ns,
				 (5 + i) * sink.length_ns);
	diagnosis_free(&diagnosis);
	window_free(&window, &description);
	description_free(&description);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rules_name_only_what_exists_before_them),
		cmocka_unit_test(rules_bind_on_every_gpu),
		cmocka_unit_test(only_lasting_stretches_count_and_the_longest_are_kept),
	};

	return cmocka_run_group_tests_name("rules", tests, NULL, NULL);
}
