// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "metrics/evaluator.h"
#include "metrics/gpu.h"
#include "metrics/selection.h"
#include "support.h"

static int resolve(void *context __maybe_unused, const char *name)
{
	static const char *const names[] = { "six", "zero", "unknown", "rate(x)" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(names[i], name))
			return (int)i;
	}
	error_set("no %s", name);
	return -1;
}

static struct value evaluate(const char *text)
{
	const struct value values[] = {
		{ 6, NULL }, { 0, "it was idle" }, null_value("not known"), { 2, NULL }
	};
	struct expr *expr = expr_parse(text, resolve, NULL);
	struct value value;

	assert_non_null(expr);
	value = expr_evaluate(expr, values);
	expr_free(expr);
	return value;
}

static void formulas_follow_the_usual_rules(void **state __maybe_unused)
{
	assert_near(evaluate("1 + 2 * 3 - 4 / 8").number, 6.5, 0);
	assert_near(evaluate("12 / six / 2").number, 1, 0);
	assert_near(evaluate("10 - 3 - 2").number, 5, 0);
	assert_near(evaluate("(1 + 2) * rate(x)").number, 6, 0);
	assert_near(evaluate("max(1, six, 3) - min(0.25, 2 * 2)").number, 5.75, 0);
}

static void a_null_keeps_its_reason(void **state __maybe_unused)
{
	assert_true(is_null(evaluate("0 * unknown")));
	assert_string_equal(evaluate("max(1, unknown) + 1").why, "not known");
	assert_true(is_null(evaluate("zero / zero")));
	assert_string_equal(evaluate("1 / (2 * zero)").why, "it was idle");
	assert_string_equal(evaluate("1 / (six - 6)").why, "its divisor is 0");
}

static void logic_is_null_only_where_a_null_matters(void **state __maybe_unused)
{
	assert_near(evaluate("six or unknown").number, 1, 0);
	assert_near(evaluate("unknown and zero").number, 0, 0);
	assert_near(evaluate("1 or 1 and 0").number, 1, 0);
	assert_near(evaluate("not zero and not (1 and six)").number, 0, 0);
	assert_near(evaluate("either(unknown, zero, six)").number, 0, 0);
	assert_string_equal(evaluate("six and unknown").why, "not known");
	assert_string_equal(evaluate("zero or not unknown").why, "not known");
}

static void bad_formulas_are_refused(void **state __maybe_unused)
{
	static const char *const bad[] = {
		"", "1 +", "(1", "1 2", "min(1)", "seven", "rate(x", "1)"
	};
	char deep[1000] = "";

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_null(expr_parse(bad[i], resolve, NULL));
	memset(deep, '(', sizeof(deep) - 1);
	assert_null(expr_parse(deep, resolve, NULL));
	assert_error("nest");
}

static void gpus_are_known_by_either_form_of_id(void **state __maybe_unused)
{
	assert_string_equal(gpu_by_id(0xa8670005)->name, "Mali-G610");
	assert_string_equal(gpu_by_id(0x62210030)->name, "Mali-G72");
	assert_string_equal(gpu_by_id(0x0e000001f0000000)->name, "Mali G1-Premium");
	assert_string_equal(gpu_by_id(0x69560010)->name, "Mali-T600");
	assert_null(gpu_by_id(0x1e000001f0000000));
	assert_null(gpu_by_id(0));
}

static void gpus_are_known_as_devices_spell_them(void **state __maybe_unused)
{
	static const char *const names[][2] = {
		{ "Mali-G1-Ultra", "Mali G1-Ultra" },
		{ "mali g1-premium mc8", "Mali G1-Premium" },
		{ "Mali-G1-Pro MC4 r0p1", "Mali G1-Pro" },
		{ "Mali-G715-Immortalis", "Mali-G715" },
		{ "Mali-G715-Immortalis MC11 r1p2", "Mali-G715" },
		{ "Mali-G925-Immortalis MC12", "Mali-G725" },
		{ "IMMORTALIS-G720", "Mali-G720" },
		{ "Mali-G610 r0p0", "Mali-G610" },
		{ "Mali-G610 (Panfrost)", "Mali-G610" },
		{ "ARM Mali-G78 MP20", "Mali-G78" },
		{ "Mali-G78AE", "Mali-G78AE" },
		{ "Mali-G72MP3", "Mali-G72" },
		{ "Mali-G71", "Mali-G71" },
		{ "Mali-G710 7 cores r0p0 0x0A080602\n", "Mali-G710" },
	};
	static const char *const unknown[] = { "Mali-G2-Ultra", "Mali-G7",
					       "Mali-G7150",	"Mali-G78X",
					       "Mali-G1-Nano",	"Mali",
					       "Malibu G78",	"" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		assert_string_equal(gpu_by_name(names[i][0])->name, names[i][1]);
		assert_string_equal(gpu_by_device_name(names[i][0])->name, names[i][1]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(unknown); i++) {
		assert_null(gpu_by_device_name(unknown[i]));
		assert_null(gpu_by_name(unknown[i]));
		assert_error("no counters for a GPU called");
	}
	assert_string_equal(gpu_by_name("g1")->set, "G1");
	assert_null(gpu_by_device_name("NVIDIA G72"));
}

static uint64_t id_of(const struct gpu_model *model)
{
	return (uint64_t)model->product << 16;
}

/* Each slot counts something else, so that no difference of two is zero. */
static void fill_gpu(struct description *description, struct window *window)
{
	struct source *mali = description_add_source(description, SOURCE_MALI, "mali", 0);
	uint64_t seed = 1;

	for (uint64_t config = 0; config < MALI_CONFIG(MALI_BLOCKS, 0); config++)
		source_add_counter(mali, &(struct counter){ .config = config, .instances = 1 });
	window_init(window, description);
	window->tallies[0].covered_ns = NS_PER_S;
	for (uint32_t i = 0; i < mali->columns; i++)
		window->tallies[0].counts[i] = next_random(&seed) >> 32;
}

static void every_gpu_gives_every_one_of_its_metrics(void **state __maybe_unused)
{
	const struct settings settings = { .gpu_hz = 5e9, .screen_pixels = 1e6, .fps = 60 };

	for (const struct gpu_model *model = gpu_models(); model->name; model++) {
		struct description description = { .gpu = { id_of(model), 0x7, 2,
							    .bus_bytes = 16 } };
		struct selection all = { 0 };
		struct evaluator *evaluator;
		struct window window;

		if (!model->set)
			continue;
		fill_gpu(&description, &window);
		evaluator = evaluator_new(&description, &settings);
		assert_int_equal(selection_parse(&all, "all", model->set), 0);
		assert_true(all.count > 240);
		for (size_t i = 0; i < all.count; i++) {
			const enum definition_kind kind = catalog_find(all.names[i], NULL)->kind;
			int index = evaluator_add(evaluator, all.names[i]);
			struct value value;

			assert_true(index >= 0);
			assert_non_null(catalog_find(all.names[i], model->set)->meaning);
			value = evaluator_run(evaluator, &window)[index];
			assert_false(value.number < 0);
			if (!strcmp(all.names[i], "hitch_gpu_load")) {
				assert_non_null(strstr(value.why, "no frames"));
				continue;
			}
			/* A difference of two random counts is below zero half of the time. */
			if (is_null(value) && (kind < DEFINED_FRAMES || kind > DEFINED_CORES) &&
			    !strstr(value.why, "negative") && !strstr(value.why, "DRAM"))
				assert_string_equal(value.why, "the capture has no DSU counters");
		}
		selection_free(&all);
		evaluator_free(evaluator);
		window_free(&window, &description);
		description_free(&description);
	}
}

static void two_clusters_add_up_but_one_event_spelt_twice_does_not(void **state __maybe_unused)
{
	static const char *const labels[] = { "arm_dsu_0/bus_access/", "arm_dsu_0/event=0x19/",
					      "arm_dsu_1/bus_access/" };
	struct description description = { 0 };
	struct evaluator *evaluator;
	struct window window;
	int index;

	for (size_t i = 0; i < ARRAY_SIZE(labels); i++) {
		struct counter counter = { .instances = 1 };

		memcpy(counter.label, labels[i], strlen(labels[i]));
		source_add_counter(description_add_source(&description, SOURCE_PMU, "", 0),
				   &counter);
	}
	window_init(&window, &description);
	for (size_t i = 0; i < ARRAY_SIZE(labels); i++) {
		window.tallies[i].covered_ns = NS_PER_S;
		window.tallies[i].counts[0] = 1000;
	}
	window.tallies[2].gap_ns[GAP_HOTPLUG] = NS_PER_S / 2;
	evaluator = evaluator_new(&description, &(struct settings){ 0 });
	index = evaluator_add(evaluator, "cpu_bus_bw");
	assert_near(evaluator_run(evaluator, &window)[index].number, (1000 + 2000) * 32, 0);
	evaluator_free(evaluator);
	window_free(&window, &description);
	description_free(&description);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(formulas_follow_the_usual_rules),
		cmocka_unit_test(a_null_keeps_its_reason),
		cmocka_unit_test(logic_is_null_only_where_a_null_matters),
		cmocka_unit_test(bad_formulas_are_refused),
		cmocka_unit_test(gpus_are_known_by_either_form_of_id),
		cmocka_unit_test(gpus_are_known_as_devices_spell_them),
		cmocka_unit_test(every_gpu_gives_every_one_of_its_metrics),
		cmocka_unit_test(two_clusters_add_up_but_one_event_spelt_twice_does_not),
	};

	return cmocka_run_group_tests_name("metrics", tests, NULL, NULL);
}
