// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "adb/desk/run_remote.h"
#include "adb/phone/helper.h"
#include "base/text.h"
#include "cli/command.h"
#include "kmod/common/version.h"
#include "source/device_table.h"

#define ADB_OPTION "--adb"

/* @serial is NULL unless the user named one. */
struct run_target {
	bool is_phone;
	const char *serial;
};

static const struct command *const commands[] = {
	&doctor_command, &selftest_command,  &record_command,  &stat_command,	 &top_command,
	&start_command,	 &dump_command,	     &stop_command,    &status_command,	 &mark_command,
	&report_command, &diff_command,	     &list_command,    &kernels_command, &sim_command,
	&run_command,	 &calibrate_command, &compare_command, &fetch_command,
};

static void print_usage(FILE *out)
{
	fputs("usage: soctap [--adb[=SERIAL]] COMMAND [OPTION]...\n"
	      "       soctap --version\n"
	      "Samples Mali GPU and DSU counters on one timeline, and turns them into metrics.\n\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\n--adb runs the command on a phone, and brings its files back (docs/adb.md).\n"
	      "soctap COMMAND --help gives its options and an example.\n",
	      out);
}

static bool is_help(const char *argument)
{
	return !strcmp(argument, "--help") || !strcmp(argument, "-h");
}

static bool is_adb(const char *argument)
{
	return !strcmp(argument, ADB_OPTION) || text_starts_with(argument, ADB_OPTION "=");
}

static int run_on_phone(const struct command *command, const char *serial, int argc, char **argv)
{
	struct remote_command remote;
	const bool failed = remote_command_init(&remote, argc, argv) ||
			    command->prepare_remote(&remote, argc, argv) ||
			    remote_command_add_input_variable(&remote, DEVICE_TABLE_VARIABLE);
	const int status = failed ? -1 : run_remote(serial, &remote);

	remote_command_free(&remote);
	return status;
}

static int dispatch(const struct command *command, const struct run_target *target, int argc,
		    char **argv)
{
	for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
		if (is_help(argv[i])) {
			fputs(command->help, stdout);
			return EXIT_DONE;
		}
		if (is_adb(argv[i]))
			return fail_usage("%s goes before the command, as in soctap %s %s", argv[i],
					  argv[i], command->name);
	}
	if (target->is_phone && command->prepare_remote)
		return run_on_phone(command, target->serial, argc, argv);
	return device_table_load() ?: command->run(argc, argv);
}

static int run_command_line(const struct run_target *target, int argc, char **argv)
{
	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	if (is_help(argv[1]) || !strcmp(argv[1], "help")) {
		print_usage(stdout);
		return EXIT_DONE;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("soctap " SOCTAP_RELEASE);
		return EXIT_DONE;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[1], commands[i]->name))
			return dispatch(commands[i], target, argc - 1, argv + 1);
	}
	return fail_usage("unknown command '%s'; %ssee soctap --help", argv[1],
			  target->is_phone && !target->serial ?
				  "name a device as --adb=SERIAL, or " :
				  "");
}

static int run(int argc, char **argv)
{
	struct run_target target = { .is_phone = argc > 1 && is_adb(argv[1]) };

	if (argc == 3 && !strcmp(argv[1], HELPER_OPTION))
		return helper_run(argv[0], argv[2]);
	if (!target.is_phone)
		return run_command_line(&target, argc, argv);
	if (strchr(argv[1], '='))
		target.serial = strchr(argv[1], '=') + 1;
	if (target.serial && !*target.serial)
		return fail_usage(ADB_OPTION "= needs a serial; adb devices lists them");
	return run_command_line(&target, argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
	return conclude(run(argc, argv));
}
