// SPDX-License-Identifier: GPL-2.0
/*
 * The original is launched first, and its outputs are kept. Then the variants that can win are tried
 * in the simulator's order. Each has a runner to itself, because a wrong one can crash the driver.
 */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/run_sweep.h"
#include "launch/outputs.h"
#include "view/timing.h"
#include "workload/ranking.h"

/* A variant's answer takes a few KiB, so a large sweep is over the limit of other JSON files. */
#define MAX_RANKING_BYTES (16 << 20)
/* A path of the desk's, as all uploads have. No such file need exist there. */
#define UPLOADED_RANKING "/soctap-ranking.json"
/*
 * A variant hangs if its launches take this many times as long as the original's, and this much
 * more. Some drivers finish compiling at the first launch, which can take seconds.
 */
#define TIMEOUT_FACTOR 10
#define LEAST_TIMEOUT_NS (10 * NS_PER_S)

struct device_sweep {
	const struct sweep_request *request;
	const struct manifest *manifest;
	const char *device;
	const struct launch_plan *plan;
	struct outputs outputs; /* the original's */
	json_t *ranking, *original;
	uint64_t timeout_ns; /* for a variant's launches */
};

static json_t *read_ranking(const char *path)
{
	char *text = file_read_whole(path, MAX_RANKING_BYTES);
	json_t *ranking;

	if (!text)
		return NULL;
	ranking = json_loads(text, 0, NULL);
	free(text);
	if (json_is_array(json_object_get(ranking, "sweep")))
		return ranking;
	json_decref(ranking);
	error_set("%s is no ranking; write one with soctap sim --sweep and --format json", path);
	return NULL;
}

static json_t *find_ranking(const struct sweep_request *request, const struct driver_facts *driver)
{
	struct prediction_request prediction = request->prediction;
	const char *device_name = driver->device;
	struct profile gpu;

	if (request->ranking)
		return read_ranking(request->ranking);
	if (request->gpu && profile_read(&gpu, request->gpu))
		return NULL;
	/* A driver's name for a Mali may have its number of cores, which profile_read() takes. */
	if (!request->gpu &&
	    (!profile_is_shipped(device_name) || profile_read(&gpu, device_name)) &&
	    !profile_find_shipped(&gpu, device_name)) {
		error_set_usage(
			"no shipped profile is for %s; name one to rank with, as in --gpu mali-g715",
			device_name);
		return NULL;
	}
	prediction.driver = *driver;
	return predict_with(&gpu, &prediction);
}

/* The comparison shows nothing if the original writes nothing, or differs even from itself. */
static int warn_of_weak_outputs(const struct device_sweep *sweep, const struct launch *launch)
{
	uint64_t ns;
	int differs;

	if (outputs_are_untouched(&sweep->outputs))
		warning("the original changes no buffer, so equal outputs show little; give its inputs an \"init\"");
	if (launch_run(launch, 1, &ns))
		return -1;
	differs = outputs_compare(&sweep->outputs, launch, sweep->request->tolerance);
	if (differs > 0)
		warning("the original's own output varies between launches: %s", error_text());
	return MIN(differs, 0);
}

static int measure_original(struct device_sweep *sweep, const struct launch *launch,
			    struct timing *timing)
{
	const uint64_t start_ns = boottime_ns();
	int err = launch_measure(launch, sweep->plan, timing);

	sweep->timeout_ns = LEAST_TIMEOUT_NS + TIMEOUT_FACTOR * (boottime_ns() - start_ns);
	return err;
}

/* The device idles while the simulator runs, so the original is timed after that, as the rest are. */
static int rank_and_run_original(struct device_sweep *sweep)
{
	struct launch launch = { 0 };
	struct runner runner;
	struct timing timing;
	bool failed = runner_open(&runner, sweep->device) ||
		      launch_prepare(&launch, &runner, sweep->manifest, SHOW_BUILD_LOG);

	if (!failed) {
		const struct driver_facts driver = launch_driver_facts(&launch);

		sweep->ranking = find_ranking(sweep->request, &driver);
	}
	failed = !sweep->ranking || measure_original(sweep, &launch, &timing) ||
		 outputs_fetch(&sweep->outputs, &launch) || warn_of_weak_outputs(sweep, &launch);
	if (!failed)
		sweep->original = timing_to_json(&timing);
	launch_free(&launch);
	runner_close(&runner);
	return failed ? -1 : 0;
}

/* Returns as outputs_compare() does. Unless that is -1, it has added the times to @row. */
static int run_variant(const struct device_sweep *sweep, const struct manifest *variant,
		       json_t *row)
{
	struct launch launch = { 0 };
	struct runner runner;
	struct timing timing;
	int result = -1;

	if (!runner_open(&runner, sweep->device) &&
	    !launch_prepare(&launch, &runner, variant, HIDE_BUILD_LOG)) {
		runner.timeout_ns = sweep->timeout_ns;
		if (!launch_measure(&launch, sweep->plan, &timing))
			result = outputs_compare(&sweep->outputs, &launch,
						 sweep->request->tolerance);
	}
	if (result >= 0)
		json_object_update_new(row, timing_to_json(&timing));
	launch_free(&launch);
	runner_close(&runner);
	return result;
}

static json_t *try_variant(const struct device_sweep *sweep, json_t *ranked)
{
	json_t *row = json_pack("{s:O?, s:O?, s:O?}", "variant", json_object_get(ranked, "variant"),
				"launch", json_object_get(ranked, "launch"), "predicted_us",
				json_object_get(ranked, "time_us"));
	struct manifest variant;
	int result = ranking_get_launch(&variant, ranked, sweep->manifest) ?:
			     run_variant(sweep, &variant, row);

	json_object_set_new(row, "status",
			    json_string(result < 0 ? "refused" :
					result	   ? "differs" :
						     "equal"));
	json_object_set_new(row, "why",
			    result ? text_to_json(manifest_error(sweep->manifest)) : json_null());
	manifest_free(&variant);
	return row;
}

static bool is_equal(json_t *row)
{
	return json_is_null(json_object_get(row, "why"));
}

static bool was_timed(json_t *row)
{
	return json_object_get(row, "time_us");
}

static double time_of(json_t *row)
{
	return json_number_value(json_object_get(row, "time_us"));
}

static bool ranks_before(json_t *row, json_t *other)
{
	return is_equal(row) && (!is_equal(other) || time_of(row) < time_of(other));
}

/* A variant that the driver refuses has no time, and so the next one takes its place. */
static json_t *try_best_variants(const struct device_sweep *sweep)
{
	json_t *rows = json_array(), *ranked;
	uint32_t timed = 0;
	size_t i;

	json_array_foreach(json_object_get(sweep->ranking, "sweep"), i, ranked) {
		size_t place = json_array_size(rows);
		json_t *row;

		if (timed == sweep->request->best || !ranking_can_win(ranked))
			continue;
		row = try_variant(sweep, ranked);
		timed += was_timed(row);
		while (place && ranks_before(row, json_array_get(rows, place - 1)))
			place--;
		json_array_insert_new(rows, place, row);
	}
	return rows;
}

/* Of many variants that are alike, one is always a little faster by chance. */
static bool is_clearly_faster(json_t *row, json_t *original)
{
	const double spread_pct = MAX(json_number_value(json_object_get(row, "spread_pct")),
				      json_number_value(json_object_get(original, "spread_pct")));

	return time_of(row) < time_of(original) * (1 - spread_pct / 100);
}

static json_t *describe_sweep(const struct device_sweep *sweep, json_t *rows)
{
	json_t *first = json_array_get(rows, 0), *all = json_object_get(sweep->ranking, "sweep");
	json_t *predicted = json_object_get(json_object_get(sweep->ranking, "original"), "time_us");
	bool wins = is_equal(first) && is_clearly_faster(first, sweep->original);
	json_int_t ruled_out = 0;

	for (size_t i = 0; i < json_array_size(all); i++)
		ruled_out += !ranking_can_win(json_array_get(all, i));
	json_object_set(sweep->original, "predicted_us", predicted ?: json_null());
	return json_pack("{s:O?, s:O, s:o, s:I, s:I}", "best",
			 wins ? json_object_get(first, "variant") : NULL, "original",
			 sweep->original, "sweep", rows, "variants",
			 (json_int_t)json_array_size(all), "ruled_out", ruled_out);
}

json_t *run_sweep(const struct sweep_request *request, const struct manifest *manifest,
		  const char *device, const struct launch_plan *plan)
{
	struct device_sweep sweep = {
		.request = request, .manifest = manifest, .device = device, .plan = plan
	};
	json_t *result = NULL;

	if (!rank_and_run_original(&sweep))
		result = describe_sweep(&sweep, try_best_variants(&sweep));
	outputs_free(&sweep.outputs);
	json_decref(sweep.original);
	json_decref(sweep.ranking);
	return result;
}

int prepare_remote_sweep(struct remote_command *remote, const struct sweep_request *request)
{
	json_t *ranking;
	char *text, *path;
	int sent;

	if (request->ranking)
		return remote_command_add_input(remote, request->ranking);
	if (!request->gpu)
		return fail_usage("with --adb, name the phone's GPU, as in --gpu mali-g715");
	ranking = find_ranking(request, &(struct driver_facts){ 0 });
	if (!ranking)
		return -1;
	text = allocated(json_dumps(ranking, JSON_COMPACT | JSON_REAL_PRECISION(9)));
	sent = remote_command_send_file(remote, UPLOADED_RANKING, text);
	path = remote_command_phone_path(remote, UPLOADED_RANKING);
	string_list_add(&remote->added_options, xasprintf("--ranking=%s", path));
	free(path);
	free(text);
	json_decref(ranking);
	return MIN(sent, 0);
}
