// SPDX-License-Identifier: GPL-2.0
/* Gives a manifest's source to the driver's compiler, and explains a failure. */
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "launch/launch.h"

#define MAX_LOG_LINES 200
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

static bool is_macro(const char *option)
{
	return text_starts_with(option, "-D") || text_starts_with(option, "-U");
}

/* Macros go in the text, because drivers disagree about options with spaces and quotes. */
static void put_macro(FILE *out, const char *option)
{
	const char *name = option + 2;
	int length = (int)strcspn(name, "=");

	if (option[1] == 'U')
		fprintf(out, "#undef %s\n", name);
	else /* The empty line absorbs a trailing backslash in the value. */
		fprintf(out, "#define %.*s %s\n\n", length, name,
			name[length] ? name + length + 1 : "1");
}

/* The #line makes the driver's log show the file's own name and line numbers. */
static void put_line_marker(FILE *out, const char *path)
{
	fputs("#line 1 \"", out);
	for (; *path; path++) {
		if (*path == '"' || *path == '\\')
			fputc('\\', out);
		fputc(*path == '\n' || *path == '\r' ? ' ' : *path, out);
	}
	fputs("\"\n", out);
}

/* A driver refuses another vendor's options, so they are dropped and one manifest runs anywhere. */
static bool is_foreign(const struct runner *runner, const char *option)
{
	const char *vendor = option_vendor(option);

	return vendor && !strstr(runner->extensions, vendor);
}

/* Writes the payload of RUNNER_BUILD, which opencl/protocol.h describes. */
static void put_request(FILE *out, const struct runner *runner, const struct manifest *manifest,
			const char *source)
{
	char *path = xstrdup(manifest->source);

	for (size_t i = 0; i < manifest->option_count; i++) {
		if (is_macro(manifest->options[i]))
			put_macro(out, manifest->options[i]);
	}
	put_line_marker(out, path);
	fprintf(out, "%s\n%c%s%c", source, '\0', dirname(path), '\0');
	for (size_t i = 0; i < manifest->option_count; i++) {
		if (!is_macro(manifest->options[i]) && !is_foreign(runner, manifest->options[i]))
			fprintf(out, "%s%c", manifest->options[i], '\0');
	}
	free(path);
}

static bool asks_for_statistics(const struct manifest *manifest)
{
	for (size_t i = 0; i < manifest->option_count; i++) {
		if (!strcmp(manifest->options[i], "-cl-nv-verbose"))
			return true;
	}
	return false;
}

/* The runner has NVIDIA's assembler write these lines, to learn the registers from them. */
static bool is_statistic(const char *line)
{
	return text_starts_with(line, "ptxas info") || strstr(line, " bytes stack frame, ");
}

static void print_log(const struct manifest *manifest, const char *log)
{
	const bool wants_statistics = asks_for_statistics(manifest);
	char *copy = xstrdup(log), *rest = copy;
	const char *line;

	for (char *tab = copy; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	for (int lines = 0; lines <= MAX_LOG_LINES && (line = strtok_r(rest, "\r\n", &rest));) {
		char *safe;

		if (!line[strspn(line, " ")] || (is_statistic(line) && !wants_statistics))
			continue;
		safe = text_for_terminal(lines++ < MAX_LOG_LINES ? line : "...");
		fprintf(stderr, "%s\n", safe);
		free(safe);
	}
	free(copy);
}

/* Finds the first extension that the log names and the device lacks. */
static bool find_missing_extension(const struct runner *runner, const char *log, char *name,
				   size_t size)
{
	static const char *const prefixes[] = { "cl_khr_", "cl_arm_", "cl_ext_", "cl_intel_",
						"cl_qcom_" };
	/* Compilers often complain of the type or the function, and never name its extension. */
	static const struct {
		const char *word, *extension;
	} clues[] = {
		{ "'half", "cl_khr_fp16" },
		{ "'double", "cl_khr_fp64" },
		{ "sub_group_", "cl_khr_subgroups" },
		{ "'arm_dot", "cl_arm_integer_dot_product_int8" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		for (const char *at = log; (at = strstr(at, prefixes[i])); at++) {
			snprintf(name, size, "%.*s", (int)strspn(at, NAME_CHARACTERS), at);
			if (!runner_has_extension(runner, name))
				return true;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(clues); i++) {
		if (strstr(log, clues[i].word) && !runner_has_extension(runner, clues[i].extension))
			return text_copy(name, size, clues[i].extension);
	}
	return false;
}

static int explain(const struct runner *runner, const struct manifest *manifest, const char *log)
{
	char extension[RUNNER_NAME_SIZE];

	print_log(manifest, log);
	if (find_missing_extension(runner, log, extension, sizeof(extension)))
		return fail(
			"%s does not build on %s, which lacks the extension %s; the driver's log is above",
			manifest->source, runner->device.name, extension);
	return fail("%s does not build on %s; the driver's log is above", manifest->source,
		    runner->device.name);
}

int launch_build(struct runner *runner, const struct manifest *manifest, enum build_log log)
{
	char *source = manifest_source_sum(manifest, &runner->source_sum) ?
			       NULL :
			       manifest_source_text(manifest);
	char *payload = NULL;
	struct runner_request request = { .operation = RUNNER_BUILD };
	struct runner_answer answer;
	size_t bytes = 0;
	FILE *out;
	int err;

	if (!source)
		return -1;
	out = allocated(open_memstream(&payload, &bytes));
	put_request(out, runner, manifest, source);
	fclose(out);
	request.bytes = bytes;
	err = runner_call(runner, request, allocated(payload), &answer);
	if (err && runner->pid)
		explain(runner, manifest, answer.data);
	else if (!err && log == SHOW_BUILD_LOG)
		print_log(manifest, answer.data);
	free(answer.data);
	free(payload);
	free(source);
	return err;
}
