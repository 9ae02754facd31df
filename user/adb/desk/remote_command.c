// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "adb/desk/folder.h"
#include "adb/desk/remote_command.h"
#include "base/paths.h"
#include "base/alloc.h"
#include "base/clock.h"
#include "base/error.h"
#include "record/output.h"

#define DEFAULT_HOME "/data/local/tmp/soctap-adb"
/* The phone's programs are in this folder, beside our own executable. */
#define ARM64_FOLDER "arm64"

static void add_variables(struct remote_command *remote)
{
	static const char *const passed[] = { "TERM", "NO_COLOR", "SOCTAP_OPENCL" };

	for (size_t i = 0; i < ARRAY_SIZE(passed); i++) {
		const char *value = getenv(passed[i]);

		if (value)
			string_list_add(&remote->variables, xasprintf("%s=%s", passed[i], value));
	}
}

int remote_command_init(struct remote_command *remote, int argc, char **argv)
{
	const char *chosen = getenv("SOCTAP_ADB_FOLDER");
	const char *home = chosen && *chosen ? chosen : DEFAULT_HOME;

	*remote = (struct remote_command){
		.typed = xcalloc((size_t)argc, sizeof(*argv)),
		.home = *home == '/' ? path_simplified(home) : NULL,
		.name = xasprintf(JOB_PREFIX "%016" PRIx64 "-%d", clock_ns(CLOCK_REALTIME),
				  getpid()),
	};
	for (int i = 0; i < argc; i++) {
		remote->typed[i] = argv[i];
		string_list_add(&remote->arguments, xstrdup(argv[i]));
	}
	add_variables(remote);
	if (!remote->home || !strcmp(remote->home, "/"))
		return fail_usage(
			"SOCTAP_ADB_FOLDER takes a folder of the phone, such as %s, not '%s'",
			DEFAULT_HOME, home);
	return 0;
}

void remote_command_free(struct remote_command *remote)
{
	for (size_t i = 0; i < remote->upload_count; i++) {
		free(remote->uploads[i].path);
		free(remote->uploads[i].source);
		free(remote->uploads[i].text);
	}
	for (int tool = 0; tool < TOOL_COUNT; tool++)
		free(remote->tools[tool]);
	string_list_free(&remote->arguments);
	string_list_free(&remote->outputs);
	free(remote->uploads);
	string_list_free(&remote->added_options);
	string_list_free(&remote->variables);
	free(remote->typed);
	free(remote->home);
	free(remote->name);
}

void remote_command_replace(struct remote_command *remote, const char *path, char *replacement)
{
	size_t i = 0;

	/* @path points into the argument whose terminating NUL it shares. */
	while (i < remote->arguments.count && strchr(remote->typed[i], '\0') != strchr(path, '\0'))
		i++;
	if (i < remote->arguments.count) {
		free(remote->arguments.items[i]);
		remote->arguments.items[i] = xasprintf("%.*s%s", (int)(path - remote->typed[i]),
						       remote->typed[i], replacement);
	} else {
		string_list_add(&remote->added_options, xasprintf("--output=%s", replacement));
	}
	free(replacement);
}

static void declare_output(struct remote_command *remote, const char *path)
{
	remote->flags |= JOB_DURABLE;
	remote_command_replace(remote, path,
			       xasprintf("%s/%s" JOB_OUTPUT_FORMAT, remote->home, remote->name,
					 remote->outputs.count));
	string_list_add(&remote->outputs, xstrdup(path));
}

int remote_command_add_output_file(struct remote_command *remote, const char *path)
{
	if (output_check(path))
		return -1;
	declare_output(remote, path);
	return 0;
}

int remote_command_add_output_folder(struct remote_command *remote, const char *path)
{
	if (folder_check(path))
		return -1;
	if (!remote->outputs.count)
		remote->flags |= JOB_WRITES_FOLDER;
	declare_output(remote, path);
	return 0;
}

int remote_command_add_output(struct remote_command *remote, const char *path)
{
	if (strcmp(path, "-") != 0)
		return remote_command_add_output_file(remote, path);
	remote->flags |= JOB_DURABLE | JOB_STREAMS_FILE;
	return 0;
}

char *remote_command_phone_path(const struct remote_command *remote, const char *path)
{
	return xasprintf("%s/%s" JOB_INPUTS "%s", remote->home, remote->name, path);
}

/* Takes ownership of @path. Returns NULL if that path has an upload already. */
static struct upload *add_upload(struct remote_command *remote, char *path)
{
	for (size_t i = 0; i < remote->upload_count; i++) {
		if (!strcmp(remote->uploads[i].path, path)) {
			free(path);
			return NULL;
		}
	}
	remote->uploads = array_grow(remote->uploads, remote->upload_count, sizeof(struct upload));
	remote->uploads[remote->upload_count].path = path;
	return &remote->uploads[remote->upload_count++];
}

static char *simplified(const char *path)
{
	char *simple = path_simplified(path);

	if (!simple)
		error_set("cannot take %s to the phone, as it climbs above /; name it without '..'",
			  path);
	return simple;
}

/* The path is sent as written, so that the phone also creates each folder that a ".." leaves. */
int remote_command_send_folder(struct remote_command *remote, const char *path)
{
	char *simple = simplified(path);

	if (!simple)
		return -1;
	free(simple);
	remote->flags |= JOB_HAS_INPUTS;
	add_upload(remote, remote_command_phone_path(remote, path));
	return 0;
}

int remote_command_send_file(struct remote_command *remote, const char *path, const char *text)
{
	char *folder = path_folder(path);
	char *simple = remote_command_send_folder(remote, folder) ? NULL : simplified(path);
	struct upload *upload;

	free(folder);
	if (!simple)
		return -1;
	upload = add_upload(remote, remote_command_phone_path(remote, simple));
	free(simple);
	if (!upload)
		return 0;
	if (text)
		upload->text = xstrdup(text);
	else
		upload->source = xstrdup(path);
	return 1;
}

/* Returns the file's path on the phone, for the caller to free. */
static char *send_input(struct remote_command *remote, const char *path)
{
	char *real = realpath(path, NULL);
	const int sent = real ? remote_command_send_file(remote, real, NULL) :
				fail("cannot find %s: %s", path, strerror(errno));
	char *on_phone = sent < 0 ? NULL : remote_command_phone_path(remote, real);

	free(real);
	return on_phone;
}

int remote_command_add_input(struct remote_command *remote, const char *path)
{
	char *on_phone = send_input(remote, path);

	if (!on_phone)
		return -1;
	remote_command_replace(remote, path, on_phone);
	return 0;
}

int remote_command_add_input_variable(struct remote_command *remote, const char *name)
{
	const char *path = getenv(name);
	char *on_phone;

	/* A fetch starts no command. */
	if (!path || !*path || (remote->flags & JOB_FETCH))
		return 0;
	on_phone = send_input(remote, path);
	if (!on_phone)
		return fail_within("%s: ", name);
	string_list_add(&remote->variables, xasprintf("%s=%s", name, on_phone));
	free(on_phone);
	return 0;
}

void remote_command_add_trigger_prefix(struct remote_command *remote, const char *prefix,
				       const char *absolute)
{
	char *path = xasprintf("%s" TRIGGER_FOLDER "%s", remote->home, absolute);

	add_upload(remote, path_folder(path));
	remote_command_replace(remote, prefix, path);
}

void remote_command_add_module(struct remote_command *remote, const char *path)
{
	remote->tools[TOOL_MODULE] = realpath(path, NULL);
	if (remote->tools[TOOL_MODULE])
		remote_command_replace(remote, path,
				       xasprintf("%s/%s", remote->home, tool_names[TOOL_MODULE]));
}

static char *path_of_tool(enum tool tool)
{
	char *self = realpath("/proc/self/exe", NULL), *folder = path_folder(self ?: "");
	char *path = xasprintf("%s/" ARM64_FOLDER "/%s", folder, tool_names[tool]);

	free(folder);
	free(self);
	return path;
}

void remote_command_offer_tool(struct remote_command *remote, enum tool tool)
{
	char *path = path_of_tool(tool);

	if (access(path, R_OK))
		free(path);
	else
		remote->tools[tool] = path;
}

int remote_command_need_tool(struct remote_command *remote, enum tool tool)
{
	remote->tools[tool] = path_of_tool(tool);
	if (!access(remote->tools[tool], R_OK))
		return 0;
	return fail("cannot read %s, which the phone needs: %s; build it with make android%s",
		    remote->tools[tool], strerror(errno),
		    tool == TOOL_SOCTAP ? ", or install soctap-android" : " NDK=/path/to/ndk");
}
