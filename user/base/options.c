// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/options.h"

int next_option(int argc, char **argv, const char *letters, const struct option *options)
{
	int option = getopt_long(argc, argv, letters, options, NULL);

	if (option == ':')
		return fail_usage("%s needs a value; see soctap %s --help", argv[optind - 1],
				  argv[0]);
	if (option == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
		return fail_usage("unknown option -%c; see soctap %s --help", optopt, argv[0]);
	if (option == '?')
		return fail_usage("unknown option %s; see soctap %s --help", argv[optind - 1],
				  argv[0]);
	return option < 0 ? OPTIONS_END : option;
}

int expect_no_more(int argc, char **argv)
{
	if (optind < argc)
		return fail_usage("unexpected '%s'; see soctap %s --help", argv[optind], argv[0]);
	return 0;
}

int parse_text_or_json(const char *text, bool *json)
{
	*json = !strcmp(text, "json");
	if (!*json && strcmp(text, "text") != 0)
		return fail_usage("--format takes text or json, not '%s'", text);
	return 0;
}

int conclude(int status)
{
	if (status == EXIT_DONE && (fflush(stdout) || ferror(stdout)))
		status = fail("cannot write to standard output: %s", strerror(errno));
	if (status >= 0)
		return status;
	notice("%s", error_text());
	return error_is_usage() ? EXIT_USAGE : EXIT_FAILED;
}
