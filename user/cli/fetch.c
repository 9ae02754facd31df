// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "adb/desk/folder.h"
#include "cli/command.h"
#include "record/output.h"

enum {
	DISCARD = 256,
	FORCE
};

static const struct option options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "discard", no_argument, NULL, DISCARD },
	{ "force", no_argument, NULL, FORCE },
	{ 0 },
};

static int run_fetch(int argc __maybe_unused, char **argv __maybe_unused)
{
	return fail_usage("fetch brings files from a phone; run soctap --adb fetch");
}

/* Only the phone knows whether the result is a file or a folder. A new name suits either. */
static int check_destination(const char *path)
{
	struct stat status;
	const bool is_folder = stat(path, &status) ? !*basename(path) : S_ISDIR(status.st_mode);

	return is_folder ? folder_check(path) : output_check(path);
}

static int prepare_remote_fetch(struct remote_command *remote, int argc, char **argv)
{
	int option;

	remote->flags |= JOB_FETCH;
	while ((option = next_option(argc, argv, ":o:", options)) != OPTIONS_END) {
		if (option < 0)
			return -1;
		if (option == 'o')
			remote->fetch_to = !strcmp(optarg, "-") ? STANDARD_OUTPUT : optarg;
		else
			remote->flags |= option == DISCARD ? JOB_DISCARD : JOB_FORCE;
	}
	if (expect_no_more(argc, argv))
		return -1;
	if (remote->flags & JOB_DISCARD)
		return remote->fetch_to ? fail_usage("give -o or --discard, not both") : 0;
	remote->flags |= JOB_BRINGS_TRIGGERS;
	if (!remote->fetch_to)
		return 0;
	if (!strcmp(remote->fetch_to, STANDARD_OUTPUT) && isatty(STDOUT_FILENO))
		return fail_usage("the file may be binary, and this is a terminal; give -o FILE");
	return check_destination(remote->fetch_to);
}

const struct command fetch_command = {
	.name = "fetch",
	.summary = "with --adb: bring back what a pulled cable left on the phone",
	.help = "usage: soctap --adb fetch [OPTION]...\n"
		"Takes up the newest command that lost its link, and brings its output, its files and its\n"
		"exit status. It stops a recording that only Ctrl-C would end, and waits for any other.\n"
		"It also brings the files that a trigger has saved so far.\n\n"
		"  -o, --output FILE   by default the file's own name, in this folder, replacing nothing;\n"
		"                      for soctap kernels, a new or empty folder\n"
		"  --discard           end that command and delete its results instead\n"
		"  --force             take it though the phone thinks that its link is still up\n\n"
		"example: soctap --adb fetch -o game.soctap\n",
	.run = run_fetch,
	.prepare_remote = prepare_remote_fetch,
};
