// SPDX-License-Identifier: GPL-2.0
/*
 * Uploads a manifest with all that it refers to. The files keep their places relative to each
 * other, so that the kernel's includes still resolve. The manifest itself is rewritten with the
 * phone's paths.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adb/desk/adb.h"
#include "adb/desk/remote_command.h"
#include "base/paths.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "workload/json_file.h"
#include "workload/sources.h"

static int send_source(void *remote, const char *path)
{
	return remote_command_send_file(remote, path, NULL);
}

static int send_program(struct remote_command *remote, const struct manifest *manifest)
{
	for (size_t i = 0; i < manifest->option_count; i++) {
		if (text_starts_with(manifest->options[i], "-I") &&
		    remote_command_send_folder(remote, manifest->options[i] + 2))
			return -1;
	}
	return sources_walk(manifest, send_source, remote);
}

/* Sets @key to @text, and frees @text. */
static int set_text(json_t *object, const char *key, char *text)
{
	const int err = json_object_set_new(object, key, json_string(text)) ?
				fail("%s is not UTF-8, as a manifest must be; rename it", text) :
				0;

	free(text);
	return err;
}

static char *phone_options(const struct remote_command *remote, const struct manifest *manifest)
{
	char *text = NULL;
	size_t size = 0;
	FILE *out = allocated(open_memstream(&text, &size));

	for (size_t i = 0; i < manifest->option_count; i++) {
		const char *option = manifest->options[i];
		char *folder = text_starts_with(option, "-I") ?
				       remote_command_phone_path(remote, option + 2) :
				       NULL;
		char *word = shell_quote(folder ?: option);

		fprintf(out, " %s%s", folder ? "-I" : "", word);
		free(word);
		free(folder);
	}
	fclose(out);
	return text;
}

static int send_data(struct remote_command *remote, json_t *argument, const char *folder)
{
	const char *name = json_string_value(json_object_get(argument, "file"));
	char *path;
	int err;

	if (!name)
		return 0;
	path = *name == '/' ? xstrdup(name) : xasprintf("%s/%s", folder, name);
	err = remote_command_send_file(remote, path, NULL) < 0 ?
		      -1 :
		      set_text(argument, "file", remote_command_phone_path(remote, path));
	free(path);
	return err;
}

static int send_all(struct remote_command *remote, const char *path,
		    const struct manifest *manifest, json_t *json, const char *folder)
{
	json_t *argument;
	char *absolute, *text;
	size_t index;
	int sent;

	if (send_program(remote, manifest) ||
	    set_text(json, "source", remote_command_phone_path(remote, manifest->source)) ||
	    set_text(json, "options", phone_options(remote, manifest)))
		return -1;
	json_array_foreach(json_object_get(json, "args"), index, argument) {
		if (send_data(remote, argument, folder))
			return -1;
	}
	absolute = xasprintf("%s/%s", folder, basename(path));
	text = allocated(json_dumps(json, JSON_COMPACT));
	sent = remote_command_send_file(remote, absolute, text);
	remote_command_replace(remote, path, remote_command_phone_path(remote, absolute));
	free(text);
	free(absolute);
	return MIN(sent, 0);
}

int remote_command_add_manifest(struct remote_command *remote, const char *path,
				const struct manifest *manifest)
{
	char *given = path_folder(path), *folder = realpath(given, NULL);
	json_t *json = json_file_read(path);
	int err = -1;

	remote->flags |= JOB_DURABLE;
	if (!folder)
		error_set("cannot find the folder of %s", path);
	else if (json)
		err = send_all(remote, path, manifest, json, folder);
	json_decref(json);
	free(folder);
	free(given);
	return err;
}
