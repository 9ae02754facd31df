// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "workload/sources.h"

/* Includes are looked for in the source's own @folder, and in those of -I. */
struct walk {
	const struct manifest *manifest;
	const char *folder;
	source_taker *take;
	void *context;
};

static int take_file(const struct walk *walk, const char *path);

static int take_if_in(const struct walk *walk, const char *folder, const char *name, int length)
{
	char *path = xasprintf("%s/%.*s", folder, length, name);
	struct stat status;
	const int err = !stat(path, &status) && S_ISREG(status.st_mode) ? take_file(walk, path) : 0;

	free(path);
	return err;
}

static int take_named(const struct walk *walk, const char *folder, const char *name, int length)
{
	const struct manifest *manifest = walk->manifest;
	int err = folder ? take_if_in(walk, folder, name, length) : 0;

	err = err ?: take_if_in(walk, walk->folder, name, length);
	for (size_t i = 0; !err && i < manifest->option_count; i++) {
		if (text_starts_with(manifest->options[i], "-I"))
			err = take_if_in(walk, manifest->options[i] + 2, name, length);
	}
	return err;
}

/*
 * Only the device's compiler knows which conditions hold and what a macro expands to. So every
 * "name" and <name> in @text is tried, in @folder and in every include folder.
 */
static int take_includes_in_line(const struct walk *walk, const char *text, const char *folder)
{
	int err = 0;

	while (!err && (text = strpbrk(text, "\"<"))) {
		const char *end = strchr(text + 1, *text == '<' ? '>' : '"');
		const int length = end ? (int)(end - text - 1) : 0;

		text++;
		if (length)
			err = take_named(walk, folder, text, length);
	}
	return err;
}

static int take_includes(const struct walk *walk, const char *path)
{
	FILE *file = fopen(path, "re");
	char *folder, *line = NULL;
	bool continues = false;
	size_t size = 0;
	int err = 0;

	if (!file)
		return fail("cannot open %s: %s", path, strerror(errno));
	folder = path_folder(path);
	while (!err && getline(&line, &size, file) >= 0) {
		const bool is_directive = continues || strchr(line, '#');

		continues = is_directive && (strstr(line, "\\\n") || strstr(line, "\\\r\n"));
		if (is_directive)
			err = take_includes_in_line(walk, line, folder);
	}
	free(line);
	free(folder);
	fclose(file);
	return err;
}

static int take_file(const struct walk *walk, const char *path)
{
	const int is_new = walk->take(walk->context, path);

	return is_new > 0 ? take_includes(walk, path) : is_new;
}

int sources_walk(const struct manifest *manifest, source_taker *take, void *context)
{
	char *folder = path_folder(manifest->source);
	const struct walk walk = { manifest, folder, take, context };
	int err = take_file(&walk, manifest->source);

	for (size_t i = 0; !err && i < manifest->option_count; i++) {
		if (text_starts_with(manifest->options[i], "-D"))
			err = take_includes_in_line(&walk, manifest->options[i], NULL);
	}
	free(folder);
	return err;
}
