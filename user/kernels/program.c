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

/* A driver takes options that a manifest does not. They are named in @left_out. */
static void read_options(struct manifest *program, const struct program_texts *texts,
			 char *left_out, size_t size)
{
	const char *folder = access(texts->working_folder, X_OK) ? "/" : texts->working_folder;

	/* Drivers search the working directory without being told to. */
	manifest_add_options(program, "-I.", folder);
	for (const char *text = texts->options; *(text += strspn(text, SPACES));) {
		char *option = allocated(strndup(text, option_length(text)));

		if (manifest_add_options(program, option, folder))
			text_append(left_out, size, " %s", option);
		text += strlen(option);
		free(option);
	}
}

/* @seen has the names of the included files as its keys. */
struct copying {
	const struct kernel_folder *folder;
	const char *source;
	json_t *seen;
};

static char *place_of(const char *path)
{
	char *simple = path_simplified(path), *name = xasprintf(INCLUDES "%s", simple ?: "");

	free(simple);
	return name;
}

static int copy_include(void *context, const char *path)
{
	const struct copying *copying = context;
	char *name, *text;
	int result = 0;

	if (!strcmp(path, copying->source))
		return 1;
	name = place_of(path);
	/* A name in quotes need not be an include, so a file that is no text is passed over. */
	text = json_object_get(copying->seen, name) ? NULL :
						      file_read_whole(path, MAX_SOURCE_BYTES);
	json_object_set_nocheck(copying->seen, name, json_true());
	if (text)
		result = folder_save(copying->folder, name, text, strlen(text)) ?: 1;
	free(text);
	free(name);
	return result;
}

static json_t *join_options(const struct manifest *program, const struct kernel_folder *folder,
			    bool has_includes)
{
	char *text = NULL;
	size_t size = 0;
	FILE *out = allocated(open_memstream(&text, &size));
	json_t *options;

	for (size_t i = 0; i < program->option_count; i++) {
		const char *option = program->options[i];
		const bool is_folder = text_starts_with(option, "-I");
		char *place = is_folder ? place_of(option + 2) : NULL;
		const char *operand = place ?: option;
		char *word = strpbrk(operand, SPACES "'\"\\") ? shell_quote(operand) :
								xstrdup(operand);

		if (is_folder && has_includes) {
			char *inside = xasprintf("%s/", place);

			folder_prepare(folder, inside);
			free(inside);
		}
		if (!is_folder || has_includes)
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
	struct copying copying = { folder, program.source, allocated(json_object()) };
	char comment[1024] = "the program's build also had";
	const size_t bare_length = strlen(comment);
	int err = name ? 0 : -1;

	if (name) {
		read_options(&program, texts, comment, sizeof(comment));
		err = sources_walk(&program, copy_include, &copying);
		json_object_set_new(manifest, "source", json_string(name));
		json_object_set_new(manifest, "kernel", text_to_json(texts->kernel));
		json_object_set_new(manifest, "options",
				    join_options(&program, folder, json_object_size(copying.seen)));
	}
	if (comment[bare_length])
		json_object_set_new(manifest, "comment", text_to_json(comment));
	json_decref(copying.seen);
	manifest_free(&program);
	free(name);
	free(prefix);
	free(stem);
	return err;
}
