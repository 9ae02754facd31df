// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "analysis/compare/identity.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/socket.h"
#include "base/text.h"
#include "base/units.h"
#include "kernels/argument.h"
#include "kernels/json_lines.h"
#include "kernels/program.h"
#include "kernels/saving.h"
#include "metrics/gpu.h"

/* No driver takes an argument by value that is larger. */
#define MAX_VALUE_BYTES (1 << 20)

/* @json is the manifest so far, and @facts what its capture says of the launch. */
struct saving {
	struct collection *collection;
	int socket;
	struct saved_launch header;
	const struct tally *tally;
	struct collected_launch *launch;
	char *texts[SAVED_TEXTS];
	struct saved_argument *arguments;
	json_t *json;
	struct launch_facts facts;
};

static bool receive(const struct saving *saving, void *data, size_t size)
{
	const struct collection *collection = saving->collection;

	while (size) {
		const ssize_t done = collection->wait(collection->context, saving->socket) ?
					     recv(saving->socket, data, size, 0) :
					     0;

		if (done <= 0)
			return false;
		data = (char *)data + done;
		size -= (size_t)done;
	}
	return true;
}

/* Gives the bytes with a NUL after them, for the caller to free, or NULL. */
static void *receive_new(const struct saving *saving, uint64_t size, uint64_t limit)
{
	void *data = size <= limit ? calloc(size + 1, 1) : NULL;

	if (data && receive(saving, data, size))
		return data;
	free(data);
	return NULL;
}

static bool reply(const struct saving *saving)
{
	return socket_send(saving->socket, "+", -1);
}

static bool receive_header(struct saving *saving)
{
	struct collection *collection = saving->collection;
	struct saved_launch *header = &saving->header;

	if (!receive(saving, header, sizeof(*header)) || header->tally >= MAX_TALLIES ||
	    header->argument_count > MAX_ARGUMENTS)
		return false;
	saving->tally = &collection->table->tallies[header->tally];
	saving->launch = &collection->launches[header->tally];
	for (size_t i = 0; i < SAVED_TEXTS; i++) {
		saving->texts[i] = receive_new(saving, header->text_bytes[i], MAX_SOURCE_BYTES);
		if (!saving->texts[i])
			return false;
	}
	return !saving->launch->manifest && !saving->launch->capture;
}

static bool is_all_zero(const uint8_t *data, size_t size)
{
	return !data[0] && !memcmp(data, data + 1, size - 1);
}

/* A buffer whose contents are not kept is left as zeros, which the simulator marks as invented. */
static void add_contents(const struct saving *saving, json_t *item, const void *data, size_t size)
{
	struct collection *collection = saving->collection;
	char *name = NULL;

	if (data && is_all_zero(data, size))
		return;
	if (data)
		name = folder_store(&collection->folder, "data/", ".bin", data, size,
				    &collection->folder.room);
	else if (size > collection->max_buffer_bytes)
		error_set("they are over the --max-buffer of %s",
			  quantity((double)collection->max_buffer_bytes, "B").text);
	else
		error_set(
			"they could not be read, or with the launch's others they are too large; raise --max-buffer");
	if (name) {
		json_object_update_new(item, json_pack("{s:s, s:s}", "init", "file", "file", name));
	} else {
		json_object_set_new(item, "comment", json_string("its contents were not saved"));
		keep_first_error(&collection->why_unsaved);
		saving->launch->unsaved++;
	}
	free(name);
}

static bool receive_argument(const struct saving *saving, struct saved_argument *saved,
			     json_t *list)
{
	struct runner_parameter *parameter = &saved->parameter;
	bool is_memory;
	void *data = NULL;
	json_t *item;

	if (!receive(saving, saved, sizeof(*saved)))
		return false;
	parameter->name[RUNNER_NAME_SIZE - 1] = '\0';
	parameter->type[RUNNER_NAME_SIZE - 1] = '\0';
	is_memory = parameter->kind == RUNNER_BUFFER || parameter->kind == RUNNER_IMAGE;
	if (saved->has_data)
		data = receive_new(saving, saved->bytes,
				   is_memory ? saving->collection->max_buffer_bytes :
					       MAX_VALUE_BYTES);
	if (saved->has_data && !data)
		return false;
	item = argument_to_json(saved, data);
	if (is_memory && saved->bytes)
		add_contents(saving, item, data, saved->bytes);
	json_array_append_new(list, item);
	free(data);
	return true;
}

static bool receive_arguments(struct saving *saving)
{
	json_t *list = allocated(json_array());

	json_object_set_new(saving->json, "args", list);
	saving->launch->unsaved = 0;
	saving->arguments = xcalloc(saving->header.argument_count + 1, sizeof(*saving->arguments));
	for (size_t i = 0; i < saving->header.argument_count; i++) {
		if (!receive_argument(saving, &saving->arguments[i], list))
			return false;
	}
	return true;
}

static void add_sizes(const struct saving *saving, const char *key, const uint64_t *sizes)
{
	json_t *list = sizes_to_json(&saving->tally->range, sizes);

	if (json_is_array(list))
		json_object_set_new(saving->json, key, list);
}

/* Reading it back shows whether a manifest can hold this launch, and gives its checksums. */
static int check_manifest(struct saving *saving, const char *name)
{
	char *path = folder_path(&saving->collection->folder, name);
	struct manifest manifest;
	int err = manifest_read(&manifest, path) ?: identify_launch(&saving->facts, &manifest);

	if (err)
		error_set("a manifest cannot hold it: %s", manifest_error(&manifest));
	manifest_free(&manifest);
	free(path);
	return err;
}

static int write_manifest(struct saving *saving, const char *name)
{
	const struct kernel_folder *folder = &saving->collection->folder;
	const struct runner_launch *range = &saving->tally->range;
	char *const *texts = saving->texts;
	const struct program_texts program = { texts[TEXT_KERNEL], texts[TEXT_SOURCE],
					       texts[TEXT_OPTIONS], texts[TEXT_FOLDER] };
	struct driver_facts driver = { .kernel = saving->header.facts };

	if (obstacle_text(saving->header.obstacle))
		return fail("%s", obstacle_text(saving->header.obstacle));
	if (store_program(saving->json, folder, &program))
		return -1;
	add_sizes(saving, "global", range->global);
	add_sizes(saving, "local", range->local);
	add_sizes(saving, "offset", range->offset);
	if (write_json_lines(folder, name, saving->json, "args") || check_manifest(saving, name))
		return -1;
	text_copy(driver.device, sizeof(driver.device), saving->facts.device);
	driver.source_sum = saving->facts.source_sum;
	json_object_set_new(saving->json, "driver", driver_facts_to_json(&driver));
	return write_json_lines(folder, name, saving->json, "args");
}

static void replace(char **text, char *replacement)
{
	free(*text);
	*text = replacement;
}

static void save_manifest(struct saving *saving, const char *stem)
{
	const struct kernel_folder *folder = &saving->collection->folder;
	struct collected_launch *launch = saving->launch;
	char *name = folder_free_name(folder, "", stem, ".json");

	replace(&launch->why, write_manifest(saving, name) ? xstrdup(error_text()) : NULL);
	if (launch->why) {
		folder_remove(folder, name);
		free(name);
	} else {
		launch->manifest = name;
		launch->launch_sum = saving->facts.launch_sum;
	}
}

/* Gives the name of the capture that has begun, or NULL. It is named after the manifest, if any. */
static char *begin_capture(const struct saving *saving, const char *stem)
{
	struct collection *collection = saving->collection;
	const char *manifest = saving->launch->manifest;
	char *own_stem, *name, *path;

	if (!saving->launch->is_on_mali)
		return NULL;
	if (collection->counting.absence || saving->header.has_run) {
		error_set(
			"%s",
			collection->counting.absence ?:
				"they could not run alone, as when a user event is unset; soctap run gives their counts");
		keep_first_error(&collection->why_uncounted);
		return NULL;
	}
	own_stem = manifest ? allocated(strndup(manifest, strcspn(manifest, "."))) :
			      xasprintf("%s-alone", stem);
	name = folder_free_name(&collection->folder, "measured/", own_stem, ".soctap");
	path = folder_path(&collection->folder, name);
	folder_prepare(&collection->folder, name);
	if (counting_begin(&collection->counting, path, &saving->facts)) {
		keep_first_error(&collection->why_uncounted);
		replace(&name, NULL);
	}
	free(path);
	free(own_stem);
	return name;
}

/* Lets the launch run. Returns whether it did, to its end. */
static bool await_launch(const struct saving *saving, const char *stem)
{
	struct collection *collection = saving->collection;
	struct counting *counting = &collection->counting;
	struct launch_outcome outcome = { 0 };
	char *capture = begin_capture(saving, stem);
	const bool has_ended = reply(saving) && receive(saving, &outcome, sizeof(outcome)) &&
			       !outcome.was_refused;

	if (counting->is_running && !has_ended)
		counting_cancel(counting);
	if (!counting->is_running)
		replace(&capture, NULL);
	if (capture && counting_end(counting, outcome.ns)) {
		keep_first_error(&collection->why_uncounted);
		replace(&capture, NULL);
	}
	saving->launch->capture = capture;
	if (outcome.was_refused && saving->launch->manifest) {
		folder_remove(&collection->folder, saving->launch->manifest);
		replace(&saving->launch->manifest, NULL);
	}
	return reply(saving) && has_ended;
}

/* A launch can give the same results only if it gets all of the same data. */
static void receive_results(const struct saving *saving)
{
	struct collected_launch *launch = saving->launch;
	const json_t *list = json_object_get(saving->json, "args");

	for (size_t i = 0; i < saving->header.argument_count; i++) {
		const struct saved_argument *saved = &saving->arguments[i];
		void *data;

		if (!saved->has_result)
			continue;
		data = receive_new(saving, saved->bytes, saving->collection->max_buffer_bytes);
		if (!data)
			return;
		json_object_set_new(json_array_get(list, i), "result_crc32",
				    json_integer((json_int_t)crc32_z(0, data, saved->bytes)));
		free(data);
	}
	if (launch->manifest && !launch->unsaved &&
	    write_json_lines(&saving->collection->folder, launch->manifest, saving->json, "args")) {
		replace(&launch->manifest, NULL);
		keep_first_error(&launch->why);
	}
	reply(saving);
}

static void save(struct saving *saving)
{
	const char *kernel = saving->texts[TEXT_KERNEL];
	struct launch_facts *facts = &saving->facts;
	char *stem = safe_name(kernel);

	*facts = (struct launch_facts){ .cores = saving->tally->cores,
					.per_region = 1,
					.driver = saving->header.facts };
	text_copy(facts->kernel, sizeof(facts->kernel), kernel);
	memcpy(facts->device, saving->tally->device, sizeof(facts->device) - 1);
	replace(&saving->launch->kernel, xstrdup(kernel));
	saving->launch->is_on_mali = gpu_is_mali(facts->device);
	save_manifest(saving, stem);
	if (await_launch(saving, stem))
		receive_results(saving);
	free(stem);
}

void collection_serve(struct collection *collection, int socket)
{
	struct saving saving = { collection, socket, .json = allocated(json_object()) };
	char request = 0;

	receive(&saving, &request, sizeof(request));
	if (request == REQUEST_TABLE)
		socket_send(socket, "+", collection->table_fd);
	else if (request == REQUEST_SAVE && receive_header(&saving) && receive_arguments(&saving))
		save(&saving);
	for (size_t i = 0; i < SAVED_TEXTS; i++)
		free(saving.texts[i]);
	free(saving.arguments);
	json_decref(saving.json);
}
