// SPDX-License-Identifier: GPL-2.0
/*
 * An included file is copied to its own absolute path under INCLUDES, and each -I is pointed
 * there. So the files keep their places relative to each other.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/text.h"
#include "kernels/program.h"
#include "workload/sources.h"

#define INCLUDES "source/includes"
#define SPACES " \t\r\n"

/* The length of the option at @text, with its operand if that is the next word. */
static size_t option_length(const char *text)
{
	const bool has_operand = text[0] == '-' && text[1] && strchr("DUI", text[1]) &&
				 isspace((unsigned char)text[2]);
	size_t length = has_operand ? 2 + strspn(text + 2, SPACES) : 0;

	for (bool is_quoted = false;
	     text[length] && (is_quoted || !isspace((unsigned char)text[length])); length++)
		is_quoted ^= text[length] == '"';
	return length;
}

/* To a driver, single quotes and backslashes are part of a macro's value, as in -DEND='\n'. */
static char *copy_option(const char *text, size_t length)
{
	char *option = xcalloc(length + 1, 2), *to = option;
	bool is_quoted = false;

	for (size_t i = 0; i < length; i++) {
		const bool escapes_quote = text[i] == '\\' && text[i + 1] == '"';

		if (!is_quoted && !escapes_quote && strchr("'\\", text[i]))
			*to++ = '\\';
		is_quoted ^= text[i] == '"' && (!i || text[i - 1] != '\\');
		*to++ = text[i];
	}
	return option;
}

/* A driver takes options that a manifest does not. They are named in @left_out. */
static void read_options(struct manifest *program, const struct program_texts *texts,
			 char *left_out, size_t size)
{
	const char *folder = access(texts->working_folder, X_OK) ? "/" : texts->working_folder;

	/* Drivers search the working directory without being told to. */
	manifest_add_options(program, "-I.", folder);
	for (const char *text = texts->options; *(text += strspn(text, SPACES));) {
		const size_t length = option_length(text);
		char *option = copy_option(text, length);

		if (manifest_add_options(program, option, folder))
			text_append(left_out, size, " %.*s", (int)length, text);
		text += length;
		free(option);
	}
}

/* @files has the text of each included file by its path, or null for a file that is no text. */
struct includes {
	const char *source;
	json_t *files;
};

static char *place_of(const char *root, const char *path)
{
	char *simple = path_simplified(path), *name = xasprintf("%s%s", root, simple ?: "");

	free(simple);
	return name;
}

/* A name in quotes need not be an include, so a file that cannot be one is passed over. */
static int read_include(void *context, const char *path)
{
	const struct includes *includes = context;
	char *name = place_of("", path), *text = NULL;
	bool is_new = !strcmp(path, includes->source);

	if (!is_new && !json_object_get(includes->files, name)) {
		text = file_read_whole(path, MAX_SOURCE_BYTES);
		json_object_set_new_nocheck(includes->files, name,
					    text ? json_string_nocheck(text) : json_null());
		is_new = text;
	}
	free(text);
	free(name);
	return is_new;
}

/* Unless @writes, this only finds out whether @root has another version of any, and then gives 1. */
static int place_includes(const struct kernel_folder *folder, const char *root, json_t *files,
			  bool writes)
{
	const char *path;
	json_t *file;
	int result = 0;

	json_object_foreach(files, path, file) {
		const char *text = json_string_value(file);
		char *name = place_of(root, path);

		if (text && !result)
			result = writes ? folder_save(folder, name, text, strlen(text)) :
					  !folder_compare(folder, name, text, strlen(text));
		free(name);
	}
	return result;
}

/* A program may rewrite a header between its builds, so each version gets a root of its own. */
static char *choose_root(const struct kernel_folder *folder, json_t *files)
{
	char *root = xstrdup(INCLUDES);

	for (unsigned int number = 2; place_includes(folder, root, files, false); number++) {
		free(root);
		root = xasprintf(INCLUDES "-%u", number);
	}
	return root;
}

/* @root is NULL if nothing is included. */
static json_t *join_options(const struct manifest *program, const struct kernel_folder *folder,
			    const char *root)
{
	char *text = NULL;
	size_t size = 0;
	FILE *out = allocated(open_memstream(&text, &size));
	json_t *options;

	for (size_t i = 0; i < program->option_count; i++) {
		const char *option = program->options[i];
		const bool is_folder = text_starts_with(option, "-I");
		char *place = is_folder ? place_of(root ?: "", option + 2) : NULL;
		const char *operand = place ?: option;
		char *word = strpbrk(operand, SPACES "'\"\\") ? shell_quote(operand) :
								xstrdup(operand);

		if (is_folder && root) {
			char *inside = xasprintf("%s/", place);

			folder_prepare(folder, inside);
			free(inside);
		}
		if (!is_folder || root)
			fprintf(out, " %s%s", is_folder ? "-I" : "", word);
		free(word);
		free(place);
	}
	fclose(out);
	options = text_to_json(text + !!size);
	free(text);
	return options;
}

int store_program(json_t *manifest, const struct kernel_folder *folder,
		  const struct program_texts *texts)
{
	char *stem = safe_name(texts->kernel), *prefix = xasprintf("source/%s-", stem);
	char *name = folder_store(folder, prefix, ".cl", texts->source, strlen(texts->source),
				  NULL);
	struct manifest program = { .source = folder_path(folder, name ?: "") };
	struct includes includes = { program.source, allocated(json_object()) };
	char *root = NULL;
	char comment[1024] = "the program's build also had";
	const size_t bare_length = strlen(comment);
	int err = name ? 0 : -1;

	if (name) {
		read_options(&program, texts, comment, sizeof(comment));
		err = sources_walk(&program, read_include, &includes);
		root = json_object_size(includes.files) ? choose_root(folder, includes.files) :
							  NULL;
		if (!err && root)
			err = place_includes(folder, root, includes.files, true);
		json_object_set_new(manifest, "source", json_string(name));
		json_object_set_new(manifest, "kernel", text_to_json(texts->kernel));
		json_object_set_new(manifest, "options", join_options(&program, folder, root));
	}
	if (comment[bare_length])
		json_object_set_new(manifest, "comment", text_to_json(comment));
	json_decref(includes.files);
	free(root);
	manifest_free(&program);
	free(name);
	free(prefix);
	free(stem);
	return err;
}
