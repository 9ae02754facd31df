// SPDX-License-Identifier: GPL-2.0
/* Keys that are not known here are passed over, so that a later release may add some. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/compare/launch_index.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#define MAX_INDEX_BYTES (16 << 20)
#define MAX_INDEXED_LAUNCHES 16384
/* These are far beyond any program's figures, and small enough that sums cannot overflow. */
#define MAX_COUNT (UINT64_C(1) << 48)
#define MAX_US 1e15
#define MAX_MHZ 1e5
/* No driver times more finely than this, and a ratio to less could be infinite. */
#define LEAST_US 1e-6

static int read_text(const struct field *item, const char *key, bool is_needed, const char **text)
{
	const struct field field = field_member(item, key);

	*text = json_string_value(field.json);
	return *text || (!field.json && !is_needed) ? 0 : field_expected(&field, "text in quotes");
}

static int read_path(const struct field *item, const char *key, const char **path)
{
	const struct field field = field_member(item, key);
	char *wrapped;
	bool leaves;

	if (read_text(item, key, false, path))
		return -1;
	if (!*path)
		return 0;
	wrapped = xasprintf("/%s/", *path);
	leaves = wrapped[1] == '/' || strstr(wrapped, "/../");
	free(wrapped);
	return leaves ? field_expected(&field, "a relative path that stays inside the folder") : 0;
}

static int read_count(const struct field *item, const char *key, uint64_t most, uint64_t *count)
{
	const struct field field = field_member(item, key);

	return field_count(&field, 0, most, count);
}

static int read_real(const struct field *item, const char *key, bool is_needed, double most,
		     double *real)
{
	const struct field field = field_member(item, key);

	*real = json_is_number(field.json) ? json_number_value(field.json) : NAN;
	if ((*real >= 0 && *real <= most) || (!field.json && !is_needed))
		return 0;
	return field_expected(&field, "a number from 0 to %g", most);
}

static int read_sizes(const struct field *item, const char *key, uint64_t *sizes)
{
	const struct field list = field_member(item, key);

	if (!list.json)
		return 0;
	if (field_list(&list, 1, DIMENSIONS))
		return -1;
	for (size_t i = 0; i < DIMENSIONS; i++) {
		const struct field size = field_item(&list, i);

		sizes[i] = 1;
		if (i < json_array_size(list.json) && field_count(&size, 0, INT64_MAX, &sizes[i]))
			return -1;
	}
	return 0;
}

static int read_times(struct indexed_launch *launch, const struct field *item)
{
	double shown;

	if (read_count(item, "count", MAX_COUNT, &launch->count) ||
	    read_count(item, "timed", launch->count, &launch->timed) ||
	    read_real(item, "total_us", launch->timed, MAX_US, &launch->total_us) ||
	    read_real(item, "time_us", launch->timed, MAX_US, &launch->time_us) ||
	    read_real(item, "min_us", false, MAX_US, &shown) ||
	    read_real(item, "max_us", false, MAX_US, &shown) ||
	    read_real(item, "spread_pct", false, MAX_US, &shown) ||
	    read_real(item, "mhz", false, MAX_MHZ, &launch->mhz) ||
	    read_real(item, "core_mhz", false, MAX_MHZ, &launch->core_mhz))
		return -1;
	if (!launch->timed)
		launch->total_us = launch->time_us = NAN;
	if (launch->time_us < LEAST_US)
		launch->time_us = 0;
	return 0;
}

static int read_launch(struct indexed_launch *launch, const struct field *item)
{
	const struct field has_source = field_member(item, "has_source");
	bool failed;

	if (!json_is_object(item->json))
		return field_expected(item, "an object, {...}");
	*launch = (struct indexed_launch){ .json = item->json, .has_source = true };
	launch->has_launch_sum = field_member(item, "launch_sum").json;
	failed = read_text(item, "kernel", true, &launch->kernel) ||
		 read_text(item, "device", true, &launch->device) ||
		 read_text(item, "why", false, &launch->why) ||
		 read_path(item, "manifest", &launch->manifest) ||
		 read_path(item, "capture", &launch->capture) ||
		 (has_source.json && field_flag(&has_source, &launch->has_source)) ||
		 (field_member(item, "cores").json &&
		  read_count(item, "cores", UINT32_MAX, &launch->cores)) ||
		 (launch->has_launch_sum &&
		  read_count(item, "launch_sum", UINT32_MAX, &launch->launch_sum)) ||
		 read_sizes(item, "global", launch->global) ||
		 read_sizes(item, "local", launch->local) || read_times(launch, item);
	return failed ? -1 : 0;
}

static int by_time(const void *left, const void *right)
{
	const struct indexed_launch *a = left, *b = right;
	const double a_us = a->timed ? a->total_us : -1, b_us = b->timed ? b->total_us : -1;

	return (a_us < b_us) - (a_us > b_us)	    ?:
		       strcmp(a->kernel, b->kernel) ?:
						      strcmp(a->manifest ?: "", b->manifest ?: "");
}

static int read_launches(struct launch_index *index, const struct field *list)
{
	if (field_list(list, 0, MAX_INDEXED_LAUNCHES))
		return -1;
	index->nr_launches = json_array_size(list->json);
	index->launches = xcalloc(index->nr_launches, sizeof(*index->launches));
	for (size_t i = 0; i < index->nr_launches; i++) {
		const struct field item = field_item(list, i);

		if (read_launch(&index->launches[i], &item))
			return -1;
		if (index->launches[i].timed)
			index->total_us += index->launches[i].total_us;
	}
	qsort(index->launches, index->nr_launches, sizeof(*index->launches), by_time);
	return 0;
}

static int check_command(const struct field *command)
{
	bool is_valid = !command->json || json_is_array(command->json);

	for (size_t i = 0; i < json_array_size(command->json); i++)
		is_valid &= json_is_string(json_array_get(command->json, i));
	return is_valid ? 0 : field_expected(command, "a list of words in quotes");
}

static int read_fields(struct launch_index *index)
{
	const struct field root = { .json = index->json };
	const struct field version = field_member(&root, "version");
	const struct field list = field_member(&root, "launches");
	const struct field emulated = field_member(&root, "emulated");
	const struct field command = field_member(&root, "command");
	const struct field status = field_member(&root, "exit_status");
	uint64_t number;

	if (!version.json)
		return fail("it has no version, so soctap kernels did not write it");
	if (field_count(&version, 1, UINT32_MAX, &number))
		return -1;
	if (number > LAUNCH_INDEX_VERSION)
		return fail("it has version %u, and this soctap reads version %d; upgrade it",
			    (unsigned int)number, LAUNCH_INDEX_VERSION);
	if (status.json && !json_is_integer(status.json))
		return field_expected(&status, "a whole number");
	return field_flag(&emulated, &index->emulated) ?:
		       check_command(&command)	       ?:
							 read_launches(index, &list);
}

int launch_index_read(struct launch_index *index, const char *folder)
{
	json_error_t error;
	char *text;

	*index = (struct launch_index){ .folder = xstrdup(folder) };
	index->path = launch_index_path(index, LAUNCH_INDEX_FILE);
	if (access(index->path, F_OK) && !is_refusal(errno))
		return fail("%s has no " LAUNCH_INDEX_FILE
			    "; give a folder that soctap kernels -o DIR -- COMMAND wrote",
			    folder);
	if (launch_index_check_file(index, index->path))
		return -1;
	text = file_read_whole(index->path, MAX_INDEX_BYTES);
	if (!text)
		return -1;
	index->json = json_loads(text, JSON_REJECT_DUPLICATES, &error);
	free(text);
	if (!index->json)
		return fail("%s: line %d: not valid JSON: %s; run soctap kernels again",
			    index->path, error.line, error.text);
	return read_fields(index) ? fail_within("%s: ", index->path) : 0;
}

void launch_index_free(struct launch_index *index)
{
	free(index->launches);
	json_decref(index->json);
	free(index->path);
	free(index->folder);
}

char *launch_index_path(const struct launch_index *index, const char *name)
{
	const size_t length = strlen(index->folder);

	return xasprintf("%s%s%s", index->folder,
			 length && index->folder[length - 1] == '/' ? "" : "/", name);
}

int launch_index_check_file(const struct launch_index *index, const char *path)
{
	char folder[PATH_MAX + 1], file[PATH_MAX];
	struct stat status;

	if (!realpath(index->folder, folder) || !realpath(path, file) || stat(file, &status))
		return fail("cannot open %s: %s", path, strerror(errno));
	if (strcmp(folder, "/") != 0)
		text_append(folder, sizeof(folder), "/");
	if (!text_starts_with(file, folder))
		return fail("%s is a link that leaves the folder; put a copy in its place", path);
	return S_ISREG(status.st_mode) ? 0 : fail("%s is not a regular file", path);
}

static bool has_manifest(const struct launch_index *index, const struct indexed_launch *launch,
			 const char *name)
{
	char *path = launch_index_path(index, launch->manifest);
	const bool is_it = !strcmp(name, launch->manifest) || !strcmp(name, path) ||
			   file_is_same(name, path);

	free(path);
	return is_it;
}

const struct indexed_launch *launch_index_find(const struct launch_index *index, const char *name)
{
	const struct indexed_launch *end = index->launches + index->nr_launches;

	for (const struct indexed_launch *launch = index->launches; launch < end; launch++) {
		if (launch->manifest && has_manifest(index, launch, name))
			return launch;
	}
	for (const struct indexed_launch *launch = index->launches; launch < end; launch++) {
		if (!strcmp(launch->kernel, name))
			return launch;
	}
	error_set("%s is none of the manifests or kernels that %s lists", name, index->path);
	return NULL;
}

int check_unedited(const struct indexed_launch *launch, const struct manifest *manifest,
		   const struct launch_facts *facts)
{
	if (strcmp(launch->kernel, manifest->kernel) != 0)
		return fail("it names the kernel '%s', but the program ran '%s'", manifest->kernel,
			    launch->kernel);
	if (*manifest->driver.device && manifest->driver.source_sum != facts->source_sum)
		return fail("its source or options have changed since the program ran");
	if (memcmp(launch->global, manifest->global, sizeof(launch->global)) != 0 ||
	    memcmp(launch->local, manifest->local, sizeof(launch->local)) != 0)
		return fail("its sizes have changed since the program ran");
	if (launch->has_launch_sum && launch->launch_sum != facts->launch_sum)
		return fail("its arguments have changed since the program ran");
	return 0;
}
