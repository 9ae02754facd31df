// SPDX-License-Identifier: GPL-2.0
/*
 * A launch's times and clocks come from the index, since they are those of the program at work.
 * Its counts come from its capture, which is of one launch that ran alone. Whatever is wrong with
 * a launch's files costs it only what those files would have given.
 */
#include <stdlib.h>
#include <string.h>

#include "adb/desk/adb.h"
#include "analysis/compare/identity.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "capture/input.h"
#include "cli/compare_devices.h"
#include "cli/compare_folder.h"
#include "cli/compare_jobs.h"
#include "metrics/gpu.h"
#include "view/compare/folder.h"

struct folder {
	const struct compare_arguments *arguments;
	struct launch_index index;
	struct used_devices devices;
};

/*
 * @no_counts: why its capture is of no use
 * @warning:   how its manifest was edited, if --force had it simulated nonetheless
 */
struct folder_launch {
	const struct indexed_launch *entry;
	const struct used_device *device;
	struct capture *capture;
	struct measurement measurement;
	struct manifest manifest;
	struct profile gpu;
	struct side_by_side sides;
	char *no_counts, *warning;
};

static int read_counts(struct folder_launch *launch, const struct launch_index *index,
		       const char *path)
{
	char kernel[FACT_SIZE];
	const struct measurement_request request = { .kernel = kernel };

	if (launch_index_check_file(index, path))
		return -1;
	launch->capture = capture_open(path, &(struct import_options){ 0 });
	if (!launch->capture)
		return -1;
	launch->capture->description.emulated |= index->emulated;
	text_copy(kernel, sizeof(kernel), launch->entry->kernel);
	if (strcmp(launch->capture->description.launch.kernel, kernel) != 0)
		return fail("%s is no capture of the kernel '%s'", path, kernel);
	if (!measurement_take(&launch->measurement, launch->capture, &request))
		return 0;
	measurement_free(&launch->measurement);
	return fail_within("%s: ", path);
}

static void measure(struct folder_launch *launch, const struct folder *folder,
		    const struct indexed_launch *entry)
{
	char *path = entry->capture ? launch_index_path(&folder->index, entry->capture) : NULL;

	*launch = (struct folder_launch){
		.entry = entry,
		.device = used_device_named(&folder->devices, entry->device),
		.sides.measurement = &launch->measurement,
	};
	if (!path)
		launch->no_counts = xstrdup(gpu_is_mali(entry->device) ?
						    "the launch was not counted" :
						    "the kernel did not run on a Mali");
	else if (read_counts(launch, &folder->index, path))
		launch->no_counts = xstrdup(error_text());
	if (launch->no_counts)
		measurement_without_counts(&launch->measurement, &launch->device->description,
					   launch->no_counts);
	measurement_use_program(&launch->measurement, entry);
	measurement_set_clock(&launch->measurement, folder->arguments->measurement.mhz);
	free(path);
}

static int read_manifest(struct folder_launch *launch, const struct folder *folder,
			 const char *path)
{
	struct launch_facts facts = { 0 };

	if (launch_index_check_file(&folder->index, path) ||
	    manifest_read(&launch->manifest, path) || identify_launch(&facts, &launch->manifest))
		return -1;
	if (!check_unedited(launch->entry, &launch->manifest, &facts) &&
	    (launch->no_counts || !check_same_launch(launch->measurement.description, &facts)))
		return 0;
	if (!folder->arguments->force)
		return fail(
			"%s no longer fits what was measured: %s; --force simulates it as it is",
			path, error_text());
	launch->warning = xasprintf("%s no longer fits what was measured: %s", path, error_text());
	return 0;
}

static int predict(struct folder_launch *launch, const struct folder *folder, bool is_quiet)
{
	struct prediction_request request = folder->arguments->prediction;
	const struct indexed_launch *entry = launch->entry;
	char *path;
	int err;

	if (!entry->manifest)
		return fail("%s",
			    entry->why && *entry->why ? entry->why : "the launch has no manifest");
	if (!launch->device->has_profile)
		return fail("%s", launch->device->why);
	path = launch_index_path(&folder->index, entry->manifest);
	request.manifest = path;
	request.is_quiet = is_quiet;
	launch->gpu = launch->device->profile;
	err = read_manifest(launch, folder, path) ?:
		      predict_launch(&launch->sides, &launch->gpu, &launch->manifest, &request);
	free(path);
	return err;
}

static void folder_launch_free(struct folder_launch *launch)
{
	side_by_side_free(&launch->sides);
	manifest_free(&launch->manifest);
	measurement_free(&launch->measurement);
	if (launch->capture)
		capture_close(launch->capture);
	free(launch->no_counts);
	free(launch->warning);
}

/* Unless there is a reason @why not, the launch is predicted too. */
static json_t *compare_to_json(const struct folder *folder, const struct indexed_launch *entry,
			       const char *why)
{
	struct folder_launch launch;
	char *refusal = NULL;
	json_t *item;

	measure(&launch, folder, entry);
	if (!why && predict(&launch, folder, true))
		why = refusal = xstrdup(error_text());
	make_rows(&launch.sides);
	make_suggestions(&launch.sides);
	item = folder_launch_to_json(&folder->index, &launch.sides, why, launch.warning);
	folder_launch_free(&launch);
	free(refusal);
	return item;
}

static json_t *compare_numbered(const void *context, size_t number)
{
	const struct folder *folder = context;

	return compare_to_json(folder, &folder->index.launches[number], NULL);
}

/* A launch whose process was killed, as for lack of memory, still has the index's times. */
static json_t *compare_launches(const struct folder *folder)
{
	json_t *items = run_jobs(folder->index.nr_launches, compare_numbered, folder);

	for (size_t i = 0; i < json_array_size(items); i++) {
		struct indexed_launch entry = folder->index.launches[i];

		entry.capture = NULL;
		if (json_is_null(json_array_get(items, i)))
			json_array_set_new(
				items, i,
				compare_to_json(
					folder, &entry,
					"its comparison did not finish; name its manifest after the folder to see why"));
	}
	return items;
}

static void add_word(char **line, const char *word)
{
	char *quoted = shell_quote(word),
	     *longer = xasprintf("%s%s%s", *line ?: "", *line ? " " : "", quoted);

	free(quoted);
	free(*line);
	*line = longer;
}

static char *command_of_program(const struct launch_index *index)
{
	const json_t *words = json_object_get(index->json, "command");
	char *line = NULL;

	for (size_t i = 0; i < json_array_size(words); i++)
		add_word(&line, json_string_value(json_array_get(words, i)));
	return line ?: xstrdup("");
}

static char *command_for_one_launch(const struct compare_arguments *arguments)
{
	char *line = xstrdup("soctap compare"), mhz[32];

	add_word(&line, arguments->capture);
	add_word(&line, "MANIFEST");
	if (arguments->gpu) {
		add_word(&line, "--gpu");
		add_word(&line, arguments->gpu);
	}
	if (arguments->measurement.mhz > 0) {
		snprintf(mhz, sizeof(mhz), "%g", arguments->measurement.mhz);
		add_word(&line, "--gpu-mhz");
		add_word(&line, mhz);
	}
	if (arguments->prediction.ignore_bounds)
		add_word(&line, "--ignore-bounds");
	if (arguments->force)
		add_word(&line, "--force");
	return line;
}

static int print_all(FILE *out, const struct folder *folder)
{
	json_t *items = compare_launches(folder), *devices;
	struct folder_report report;

	if (!items)
		return -1;
	devices = json_array();
	for (size_t i = 0; i < folder->devices.count; i++) {
		const struct used_device *device = &folder->devices.list[i];

		json_array_append_new(devices,
				      folder_device_to_json(&device->description,
							    device->has_profile ? &device->profile :
										  NULL));
	}
	report = (struct folder_report){
		.json = folder_to_json(&folder->index, devices, items),
		.program = command_of_program(&folder->index),
		.one_launch = command_for_one_launch(folder->arguments),
	};
	if (folder->arguments->layout == LAYOUT_HTML)
		print_folder_html(out, &report);
	else if (folder->arguments->layout == LAYOUT_JSON)
		print_folder_json(out, &report);
	else
		print_folder_text(out, &report);
	json_decref(report.json);
	free(report.program);
	free(report.one_launch);
	return 0;
}

static int write_all(const struct folder *folder)
{
	const struct compare_arguments *arguments = folder->arguments;
	struct outfile file;
	/* The simulations may take minutes, so an output that cannot be written is found first. */
	FILE *out = destination_open(&file, arguments->output,
				     &(const char *){ arguments->gpu ?: "" }, 1);

	return out ? destination_close(&file, print_all(out, folder)) : -1;
}

static int write_one(const struct folder *folder, const struct indexed_launch *entry)
{
	struct folder_launch launch;
	int err;

	measure(&launch, folder, entry);
	err = predict(&launch, folder, false);
	if (launch.warning)
		warning("%s", launch.warning);
	if (!err) {
		make_rows(&launch.sides);
		make_suggestions(&launch.sides);
		err = write_comparison(folder->arguments, &launch.sides);
	}
	folder_launch_free(&launch);
	return err;
}

static int check_output(const struct launch_index *index, const char *output)
{
	bool is_input = file_is_same(output, index->path);

	for (size_t i = 0; i < index->nr_launches && !is_input; i++) {
		char *path = launch_index_path(index, index->launches[i].manifest ?: "");

		is_input = index->launches[i].manifest && file_is_same(output, path);
		free(path);
	}
	return is_input ? fail_usage("the report would overwrite its input; give -o another name") :
			  0;
}

static int compare_indexed(struct folder *folder)
{
	const struct compare_arguments *arguments = folder->arguments;
	const char *name = arguments->prediction.manifest;
	const struct indexed_launch *only = name ? launch_index_find(&folder->index, name) : NULL;

	if ((name && !only) ||
	    (arguments->output && check_output(&folder->index, arguments->output)) ||
	    used_devices_find(&folder->devices, arguments, &folder->index, only))
		return -1;
	return only ? write_one(folder, only) : write_all(folder);
}

int compare_folder(const struct compare_arguments *arguments)
{
	struct folder folder = { .arguments = arguments };
	const int err = launch_index_read(&folder.index, arguments->capture) ?:
				compare_indexed(&folder);

	used_devices_free(&folder.devices);
	launch_index_free(&folder.index);
	return err;
}
