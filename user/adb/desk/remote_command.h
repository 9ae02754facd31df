/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A command line that is rewritten to run on the phone, with the files that go there and back.
 *
 * Under --adb, a command first parses its arguments on the desk, and declares each file that they
 * name with one of the functions below. These replace the desk's path in the argument with a path
 * on the phone, and note what to upload or download. run_remote() then runs the result.
 */
#ifndef ADB_DESK_REMOTE_COMMAND_H
#define ADB_DESK_REMOTE_COMMAND_H

#include "adb/protocol.h"
#include "adb/string_list.h"
#include "adb/tools.h"
#include "workload/manifest.h"

/* The value of @fetch_to for soctap fetch -o -. */
#define STANDARD_OUTPUT "/dev/stdout"

/*
 * A file or folder to create at @path on the phone. A file gets the contents of the desk's file
 * @source, or else @text. If both are NULL, it is a folder.
 */
struct upload {
	char *path, *source, *text;
};

/*
 * @typed:         the arguments as the user typed them
 * @arguments:     copies of @typed, with the paths rewritten for the phone
 * @added_options: options that the user did not type, such as the default of -o
 * @variables:     NAME=VALUE settings for the command's environment
 * @flags:         a mask of enum job_flags
 * @home:          soctap's folder on the phone
 * @name:          the job's name, which is also that of its folder in @home
 * @outputs:       the desk's path for each file or folder that the command writes
 * @fetch_to:      for a fetch, the path that the user gave for the job's first output, or NULL
 * @capture:       the desk's path of a capture that the user should report next, or NULL
 * @tools:         the desk's copy of each tool that the phone needs, or NULL
 */
struct remote_command {
	char **typed;
	struct string_list arguments, added_options, variables;
	uint32_t flags;
	char *home, *name;
	struct string_list outputs;
	const char *fetch_to;
	const char *capture;
	struct upload *uploads;
	size_t upload_count;
	char *tools[TOOL_COUNT];
};

/* @argv begins with the command's name. Call remote_command_free() even after a failure. */
int remote_command_init(struct remote_command *remote, int argc, char **argv);
void remote_command_free(struct remote_command *remote);

/*
 * The functions below find the argument to rewrite by the address of @path. So @path must point
 * into one of the typed arguments, as optarg does. Any other pointer is taken for the default value
 * of -o, which is then added as an option.
 */

/*
 * Both declare a file that the command writes, and make the job durable. The first takes "-" for
 * standard output.
 */
int remote_command_add_output(struct remote_command *remote, const char *path);
int remote_command_add_output_file(struct remote_command *remote, const char *path);
/*
 * Declares a folder that the command makes and fills, and makes the job durable. On the desk it must
 * be new or empty. Its plain files and folders come back whatever the exit status.
 */
int remote_command_add_output_folder(struct remote_command *remote, const char *path);
/* Declares a file that the command reads. */
int remote_command_add_input(struct remote_command *remote, const char *path);
/* Declares the file that the environment variable @name names, if it is set. */
int remote_command_add_input_variable(struct remote_command *remote, const char *name);
/*
 * Declares a manifest, together with its kernel's source, includes and data files.
 * This makes the job durable.
 */
int remote_command_add_manifest(struct remote_command *remote, const char *path,
				const struct manifest *manifest);
/* Declares the @prefix of the flight recorder's files. @absolute is its full path on the desk. */
void remote_command_add_trigger_prefix(struct remote_command *remote, const char *prefix,
				       const char *absolute);
/*
 * Declares the kernel module, which stays on the phone for insmod. If the desk has no file at
 * @path, the argument is left alone, and so names a file on the phone.
 */
void remote_command_add_module(struct remote_command *remote, const char *path);
/* Has @tool pushed if the phone's copy differs. Fails if the desk has no copy. */
int remote_command_need_tool(struct remote_command *remote, enum tool tool);
/* Does the same, but a tool that the desk lacks is left out. */
void remote_command_offer_tool(struct remote_command *remote, enum tool tool);

/* The rest is for remote_manifest.c. */

/* Returns the place on the phone of the desk's absolute @path, for the caller to free. */
char *remote_command_phone_path(const struct remote_command *remote, const char *path);
/* Replaces @path in its argument with @replacement, and frees @replacement. */
void remote_command_replace(struct remote_command *remote, const char *path, char *replacement);
/* Has the phone create its copy of the desk's folder @path. */
int remote_command_send_folder(struct remote_command *remote, const char *path);
/*
 * Adds an upload of the file at @path, with @text as its contents unless that is NULL. Returns 1,
 * or 0 if the file was added before, or -1.
 */
int remote_command_send_file(struct remote_command *remote, const char *path, const char *text);

#endif
