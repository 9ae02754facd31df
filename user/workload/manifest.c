// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "workload/argument.h"
#include "workload/json_file.h"
#include "workload/memory.h"

/* These are far more than a device takes, and small enough that products cannot overflow. */
#define MAX_WORK_ITEMS (UINT64_C(1) << 40)
#define MAX_GROUP_ITEMS (UINT64_C(1) << 16)

static int read_sizes(const struct field *list, uint64_t limit, uint64_t *sizes)
{
	uint64_t product = 1;

	for (size_t i = 0; i < DIMENSIONS; i++) {
		const struct field item = field_item(list, i);

		sizes[i] = 1;
		if (i < json_array_size(list->json) && field_count(&item, 1, limit, &sizes[i]))
			return -1;
		if (sizes[i] > limit / product)
			return field_fail(list, "more than the limit of %" PRIu64 " work-items",
					  limit);
		product *= sizes[i];
	}
	return 0;
}

int manifest_read_local(const struct field *list, unsigned int dimensions, uint64_t *local)
{
	return field_list(list, dimensions, dimensions) ?: read_sizes(list, MAX_GROUP_ITEMS, local);
}

/* A size that a variant chose is not in the file, so its error does not name a field. */
static int check_whole_groups(const struct manifest *manifest, const struct field *global,
			      bool is_chosen)
{
	for (size_t i = 0; i < DIMENSIONS; i++) {
		const struct field item = field_item(global, i);

		if (!(manifest->global[i] % manifest->local[i]) ||
		    manifest_allows_partial_groups(manifest))
			continue;
		if (is_chosen)
			return fail("%" PRIu64 " does not divide the global size %" PRIu64,
				    manifest->local[i], manifest->global[i]);
		return field_fail(&item,
				  "%" PRIu64 " is not a multiple of local[%zu], %" PRIu64
				  "; round it up, or allow partial groups with -cl-std=CL2.0",
				  manifest->global[i], i, manifest->local[i]);
	}
	return 0;
}

static int read_offset(struct manifest *manifest, const struct field *offset)
{
	if (field_list(offset, manifest->dimensions, manifest->dimensions))
		return -1;
	for (size_t i = 0; i < manifest->dimensions; i++) {
		const struct field item = field_item(offset, i);

		if (field_count(&item, 0, MAX_WORK_ITEMS, &manifest->offset[i]))
			return -1;
	}
	return 0;
}

/* The local size comes first, because the others may be expressions of it. */
static int read_range(struct manifest *manifest, const struct field *root,
		      const uint64_t *chosen_local)
{
	const struct field global = field_member(root, "global"),
			   local = field_member(root, "local");
	const struct field offset = field_member(root, "offset");

	if (field_list(&global, 1, DIMENSIONS))
		return -1;
	manifest->dimensions = (unsigned int)json_array_size(global.json);
	if (chosen_local)
		memcpy(manifest->local, chosen_local, sizeof(manifest->local));
	else if (local.json && manifest_read_local(&local, manifest->dimensions, manifest->local))
		return -1;
	manifest->has_local = chosen_local || local.json;
	root->scope->local = manifest->has_local ? manifest->local : NULL;
	if (read_sizes(&global, MAX_WORK_ITEMS, manifest->global) ||
	    (manifest->has_local && check_whole_groups(manifest, &global, chosen_local)))
		return -1;
	return offset.json ? read_offset(manifest, &offset) : 0;
}

static int read_program(struct manifest *manifest, const struct field *root, const char *folder)
{
	const struct field source = field_member(root, "source"),
			   kernel = field_member(root, "kernel");
	const struct field options = field_member(root, "options");
	const char *name;

	manifest->source = manifest->text ? xstrdup(manifest->path) : field_file(&source, folder);
	name = manifest->source ? field_text(&kernel) : NULL;
	if (!name)
		return -1;
	manifest->kernel = xstrdup(name);
	if (!options.json)
		return 0;
	if (!json_is_string(options.json))
		return field_expected(&options, "one string, such as \"-DN=4 -cl-mad-enable\"");
	if (!manifest_add_options(manifest, json_string_value(options.json), folder))
		return 0;
	field_prefix_error(&options);
	return -1;
}

static int read_arguments(struct manifest *manifest, const struct field *root, const char *folder)
{
	const struct field list = field_member(root, "args");

	if (list.json && field_list(&list, 0, MAX_ARGUMENTS))
		return -1;
	manifest->argument_count = json_array_size(list.json);
	manifest->arguments = xcalloc(manifest->argument_count, sizeof(*manifest->arguments));
	for (size_t i = 0; i < manifest->argument_count; i++) {
		const struct field item = field_item(&list, i);

		if (argument_read(&manifest->arguments[i], &item, folder))
			return -1;
	}
	return memory_lay_out(manifest);
}

static void copy_program(struct manifest *manifest, const struct manifest *original)
{
	manifest->source = xstrdup(original->source);
	manifest->kernel = xstrdup(original->kernel);
	for (size_t i = 0; i < original->option_count; i++) {
		manifest->options = array_grow(manifest->options, i, sizeof(*manifest->options));
		manifest->options[manifest->option_count++] = xstrdup(original->options[i]);
	}
}

/* Reads all that may have expressions, and so needs the options to be complete. */
static int read_launch(struct manifest *manifest, const char *folder, const uint64_t *local)
{
	struct expression_scope scope = { .options = manifest->options,
					  .option_count = manifest->option_count };
	const struct field root = { .json = manifest->json, .scope = &scope };

	return read_range(manifest, &root, local) ? -1 : read_arguments(manifest, &root, folder);
}

/* Returns the manifest's folder, for the caller to free, or NULL after a failure. */
static char *find_folder(const struct manifest *manifest)
{
	char *copy = xstrdup(manifest->path), *folder = realpath(dirname(copy), NULL);

	if (!folder)
		error_set("cannot find its folder: %s", strerror(errno));
	free(copy);
	return folder;
}

static int read_fields(struct manifest *manifest, const char *options)
{
	const struct field root = { .json = manifest->json };
	const struct field driver = field_member(&root, "driver");
	char *folder = find_folder(manifest);
	bool failed = !folder ||
		      field_object(&root,
				   "source,kernel,options,global,local,offset,args,driver") ||
		      read_program(manifest, &root, folder) ||
		      driver_facts_read(&manifest->driver, &driver);
	int err = 0;

	if (!failed && options && manifest_add_options(manifest, options, "."))
		err = fail_within("--options: ");
	else if (failed || read_launch(manifest, folder, NULL))
		err = fail_within("%s: ", manifest->path);
	free(folder);
	return err;
}

int manifest_read_with(struct manifest *manifest, const char *path, const char *options)
{
	*manifest = (struct manifest){ .path = xstrdup(path), .json = json_file_read(path) };
	return manifest->json ? read_fields(manifest, options) : -1;
}

int manifest_read(struct manifest *manifest, const char *path)
{
	return manifest_read_with(manifest, path, NULL);
}

int manifest_built_in(struct manifest *manifest, json_t *json, const char *name, const char *text)
{
	*manifest =
		(struct manifest){ .path = xstrdup(name), .json = json_incref(json), .text = text };
	return read_fields(manifest, NULL);
}

int manifest_vary(struct manifest *variant, const struct manifest *original, const char *options,
		  const uint64_t *local)
{
	char *folder = find_folder(original);
	bool failed;

	*variant = (struct manifest){ .path = xstrdup(original->path),
				      .json = json_incref(original->json),
				      .text = original->text,
				      .driver = original->driver };
	copy_program(variant, original);
	failed = !folder || (options && manifest_add_options(variant, options, ".")) ||
		 read_launch(variant, folder, local);
	free(folder);
	return failed ? fail_within("%s: ", variant->path) : 0;
}

const char *manifest_error(const struct manifest *manifest)
{
	const char *text = error_text();
	size_t length = strlen(manifest->path);

	if (text_starts_with(text, manifest->path) && text_starts_with(text + length, ": "))
		return text + length + 2;
	return text;
}

void manifest_free(struct manifest *manifest)
{
	for (size_t i = 0; i < manifest->argument_count; i++)
		argument_free(&manifest->arguments[i]);
	for (size_t i = 0; i < manifest->option_count; i++)
		free(manifest->options[i]);
	free(manifest->arguments);
	free(manifest->options);
	free(manifest->kernel);
	free(manifest->source);
	free(manifest->path);
	json_decref(manifest->json);
	*manifest = (struct manifest){ 0 };
}
