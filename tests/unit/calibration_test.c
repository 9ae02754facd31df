// SPDX-License-Identifier: GPL-2.0
/*
 * The simulator plays a GPU whose values differ from the first profile's, and a calibration must
 * find them. That shows that the fits invert the model, and nothing about real hardware.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/calibrate/calibration.h"
#include "base/outfile.h"
#include "base/text.h"
#include "check.h"
#include "launch/prediction.h"

static struct profile truth;
static struct calibration calibration;
/* By manifest. The calibration launches many probes twice, and the simulator would answer alike. */
static json_t *known_times;

#define assert_found(member, tolerance)                                                        \
	do {                                                                                   \
		assert_true(fabs((double)calibration.start.member - truth.member) >            \
			    (tolerance) * truth.member);                                       \
		assert_near(calibration.gpu.member, truth.member, (tolerance) * truth.member); \
		assert_int_equal(origin_of(&calibration.gpu.member), ORIGIN_MEASURED);         \
	} while (0)

static enum origin origin_of(const void *member)
{
	return calibration.gpu.origins[profile_key_of(&calibration.gpu, member)];
}

static int write_source(void *context __maybe_unused, const char *name)
{
	char *source = probe_source(name);

	assert_int_equal(outfile_save("probes.cl", source, strlen(source)), 0);
	free(source);
	json_object_clear(known_times);
	return 0;
}

static bool has_extension(void *context __maybe_unused, const char *name)
{
	return truth.has_fp64 || strcmp(name, "cl_khr_fp64") != 0;
}

static json_t *predict_us(const char *manifest)
{
	const struct prediction_request request = { .manifest = "probe.json" };
	json_t *answer, *time;

	assert_int_equal(outfile_save(request.manifest, manifest, strlen(manifest)), 0);
	answer = predict_with(&truth, &request);
	assert_non_null(answer);
	time = json_incref(json_object_get(answer, "time_us"));
	json_decref(answer);
	return time;
}

static int simulate(void *context __maybe_unused, const struct probe *probe, uint32_t count,
		    uint64_t *ns)
{
	json_t *manifest = probe_manifest(probe);
	char *text;

	json_object_set_new(manifest, "source", json_string("probes.cl"));
	text = json_dumps(manifest, 0);
	if (!json_object_get(known_times, text))
		json_object_set_new(known_times, text, predict_us(text));
	for (uint32_t i = 0; i < count; i++)
		ns[i] = (uint64_t)(json_number_value(json_object_get(known_times, text)) * 1000);
	free(text);
	json_decref(manifest);
	return 0;
}

static void begin(const char *start, const char *name)
{
	const struct device_facts device = { .name = name,
					     .has_images = true,
					     .has_fp64 = truth.has_fp64,
					     .max_buffer_bytes = 1 << 30 };
	const struct bench bench = { write_source, has_extension, simulate, NULL };

	calibration_free(&calibration);
	assert_int_equal(calibration_init(&calibration, start, &device, bench), 0);
}

static void run_steps(const char *names)
{
	assert_int_equal(calibration_warm_up(&calibration), 0);
	for (const struct step *step = calibration_steps; step->name; step++) {
		if (text_in_list(names, step->name))
			calibration_run(&calibration, step);
	}
	assert_int_equal(calibration_finish(&calibration), 0);
	assert_int_equal(calibration.nr_omissions, 0);
}

static void arithmetic_is_found(void **state __maybe_unused)
{
	assert_int_equal(profile_read(&truth, "mali-g710"), 0);
	truth.interval[PIPE_FMA] = 1.5;
	truth.latency[PIPE_FMA] = 11;
	truth.interval[PIPE_CVT] = 2;
	truth.latency[PIPE_CVT] = 6;
	truth.interval[PIPE_SFU] = 6;
	truth.latency[PIPE_SFU] = 20;
	truth.recipes[COST_MUL_HI].count[PIPE_SFU] = 3;
	truth.recipes[COST_FMA16].count[PIPE_FMA] = 2;
	truth.recipes[COST_DOT8].count[PIPE_FMA] = 4;
	truth.recipes[COST_SIN] =
		(struct recipe){ .count = { [PIPE_FMA] = 24, [PIPE_CVT] = 12, [PIPE_SFU] = 4 } };
	begin("mali-g710", "Mali-G710 r0p0");
	run_steps("arithmetic,half,dot,functions");
	assert_found(interval[PIPE_FMA], 0);
	assert_found(latency[PIPE_FMA], 0);
	assert_found(interval[PIPE_CVT], 0);
	assert_found(latency[PIPE_CVT], 0);
	assert_found(interval[PIPE_SFU], 0.03);
	assert_found(latency[PIPE_SFU], 0);
	assert_int_equal(calibration.gpu.recipes[COST_MUL_HI].count[PIPE_SFU], 3);
	assert_int_equal(calibration.gpu.recipes[COST_FMA16].count[PIPE_FMA], 2);
	assert_int_equal(calibration.gpu.recipes[COST_DOT8].count[PIPE_FMA], 4);
	assert_near(calibration.gpu.recipes[COST_SIN].count[PIPE_FMA], 24, 2);
	assert_memory_equal(&calibration.gpu.recipes[COST_SHIFT], &truth.recipes[COST_SHIFT],
			    sizeof(struct recipe));
}

static void caches_and_launches_are_found(void **state __maybe_unused)
{
	assert_int_equal(profile_read(&truth, "mali-g715"), 0);
	truth.launch_us = 47;
	truth.dispatch_interval = 5;
	truth.barrier_latency = 90;
	truth.l1_latency = 55;
	truth.local_latency = 61;
	truth.l1_bytes = 64 << 10;
	truth.line_bytes = 128;
	truth.sector_bytes = 32;
	truth.l2_latency = 170;
	truth.dram_latency_ns = 420;
	truth.dram_spread_ns = 70;
	truth.texture_latency = 133;
	truth.texture_cache_bytes = 16 << 10;
	truth.texture_bytes_per_cycle = 16;
	truth.texture_filter_cost = 3;
	begin("mali-g715", "Mali-G715-Immortalis MC11 r1p2");
	run_steps("launch,latency,texture");
	assert_found(launch_us, 0.01);
	assert_found(dispatch_interval, 0.01);
	assert_found(barrier_latency, 0.03);
	assert_found(l1_latency, 0.03);
	assert_found(local_latency, 0.03);
	assert_found(l1_bytes, 0.1);
	assert_found(line_bytes, 0);
	assert_found(sector_bytes, 0);
	assert_found(l2_latency, 0.03);
	assert_found(dram_latency_ns, 0.03);
	assert_found(texture_latency, 0.03);
	assert_found(texture_cache_bytes, 0.1);
	assert_found(texture_bytes_per_cycle, 0);
	assert_found(texture_filter_cost, 0);
	assert_int_equal(calibration.gpu.l2_stays_warm, 0);
}

/* The simulator takes a repeated sweep for random reuse, which blurs the L2's size. */
static void rates_are_found(void **state __maybe_unused)
{
	assert_int_equal(profile_read(&truth, "mali-g715"), 0);
	truth.dram_gb_per_s = 12;
	truth.l2_read_bytes = 80;
	truth.l2_write_bytes = 48;
	truth.l2_core_read_bytes = 20;
	truth.l2_core_write_bytes = 10;
	truth.atomic_latency = 260;
	truth.atomic_interval = 9;
	truth.atomic_bytes = 24;
	begin("mali-g715", "Mali-G715");
	run_steps("bandwidth,atomics");
	assert_found(dram_gb_per_s, 0.1);
	assert_found(l2_read_bytes, 0.15);
	assert_found(l2_write_bytes, 0.15);
	assert_found(l2_core_read_bytes, 0.1);
	assert_found(l2_core_write_bytes, 0.1);
	assert_found(atomic_latency, 0.03);
	assert_found(atomic_interval, 0.03);
	assert_found(atomic_bytes, 0.1);
}

static void a_desktop_gpus_branches_tiles_and_doubles_are_found(void **state __maybe_unused)
{
	assert_int_equal(profile_read(&truth, "h100"), 0);
	truth.latency[PIPE_CONTROL] = 25;
	truth.interval[PIPE_FP64] = 16;
	truth.latency[PIPE_FP64] = 40;
	truth.texture_tile_bytes = 64;
	begin("h100", "NVIDIA GeForce RTX 4090");
	run_steps("arithmetic,texture,double");
	assert_found(latency[PIPE_CONTROL], 0.05);
	assert_found(interval[PIPE_FP64], 0.01);
	assert_found(latency[PIPE_FP64], 0);
	assert_found(texture_tile_bytes, 0.05);
}

static void only_a_gpus_own_facts_stay_published(void **state __maybe_unused)
{
	assert_int_equal(profile_read(&truth, "h100"), 0);
	begin("h100", "NVIDIA H100 PCIe");
	assert_int_equal(origin_of(&calibration.gpu.register_file), ORIGIN_PUBLISHED);
	assert_int_equal(profile_count(&calibration.gpu, ORIGIN_MEASURED), 0);
	begin("h100", "NVIDIA H1000");
	assert_int_equal(origin_of(&calibration.gpu.register_file), ORIGIN_GUESSED);
	begin("mali-g710", "Adreno (TM) 740");
	assert_string_equal(calibration.gpu.counters, "");
}

static void local_memory_is_of_the_drivers_kind(void **state __maybe_unused)
{
	struct device_facts device = { "Adreno", .has_scratchpad = true, .local_bytes = 16384 };

	calibration_free(&calibration);
	assert_int_equal(calibration_init(&calibration, "mali-g710", &device, (struct bench){ 0 }),
			 0);
	assert_int_equal(calibration.gpu.local_bytes, 16384);
	assert_int_equal(calibration.gpu.banks, 16);
	device.has_scratchpad = false;
	calibration_free(&calibration);
	assert_int_equal(calibration_init(&calibration, "h100", &device, (struct bench){ 0 }), 0);
	assert_int_equal(calibration.gpu.local_bytes, 0);
	assert_int_equal(calibration.gpu.max_local_bytes, 16384);
}

static void the_nearest_profile_is_of_the_same_architecture(void **state __maybe_unused)
{
	static const char *const pairs[][2] = {
		{ "Mali-G52 r1p0", "mali-g72" },
		{ "Mali-G76", "mali-g72" },
		{ "Mali-G57 MC2 r0p1", "mali-g78" },
		{ "Mali-G78AE r0p1", "mali-g78" },
		{ "Mali-G2-Ultra MC12", "mali-g725" },
		{ "Mali-G610 r0p0", "mali-g710" },
		{ "Mali-G71", "mali-g72" },
		{ "Mali-G615 MC6 r1p3", "mali-g715" },
		{ "Mali-G925-Immortalis", "mali-g725" },
		{ "Mali-G1-Ultra MC12", "mali-g725" },
		{ "Mali-G720 MC7", "mali-g720" },
		{ "Mali-T860", "mali-g72" },
		{ "PowerVR D-Series", "mali-g710" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++)
		assert_string_equal(nearest_profile(&(struct device_facts){ .name = pairs[i][0] }),
				    pairs[i][1]);
	assert_string_equal(nearest_profile(&(struct device_facts){ "gfx1100", .cores = 48 }),
			    "h100");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(arithmetic_is_found),
		cmocka_unit_test(caches_and_launches_are_found),
		cmocka_unit_test(rates_are_found),
		cmocka_unit_test(a_desktop_gpus_branches_tiles_and_doubles_are_found),
		cmocka_unit_test(only_a_gpus_own_facts_stay_published),
		cmocka_unit_test(local_memory_is_of_the_drivers_kind),
		cmocka_unit_test(the_nearest_profile_is_of_the_same_architecture),
	};
	char folder[] = "/tmp/calibration-XXXXXX";
	int failed;

	if (!mkdtemp(folder) || chdir(folder))
		return EXIT_FAILURE;
	known_times = json_object();
	failed = cmocka_run_group_tests_name("calibration", tests, NULL, NULL);
	calibration_free(&calibration);
	json_decref(known_times);
	unlink("probes.cl");
	unlink("probe.json");
	rmdir(folder);
	return failed;
}
