// SPDX-License-Identifier: GPL-2.0
#include "cli/command.h"
#include "metrics/gpu.h"
#include "view/list.h"

static int run_list(int argc, char **argv)
{
	static const struct option options[] = {
		{ "gpu", required_argument, NULL, 'g' },
		{ "full", no_argument, NULL, 'f' },
		{ 0 },
	};
	const struct gpu_model *model = NULL;
	const char *word = NULL;
	bool is_full = false;
	int option;

	while ((option = next_option(argc, argv, ":", options)) > 0) {
		is_full = true;
		if (option == 'f')
			continue;
		model = gpu_by_name(optarg);
		if (!model)
			return -1;
	}
	if (optind < argc)
		word = argv[optind++];
	if (option < 0 || expect_no_more(argc, argv))
		return -1;
	if (word || is_full)
		return list_print(stdout, model ? model->set : NULL, word);
	list_print_overview(stdout);
	return EXIT_DONE;
}

const struct command list_command = {
	.name = "list",
	.summary = "show metrics and counters: unit, meaning, formula",
	.help = "usage: soctap list [--gpu NAME] [--full] [WORD]\n"
		"With no argument, gives an overview of the metrics. Otherwise it shows the\n"
		"metrics and counters whose name, or PerfDog's name, holds WORD.\n"
		"WORD may also be a rule of the diagnosis, such as F1.2, or 'rules' for all.\n\n"
		"  --gpu NAME   only those of one GPU, such as Mali-G715 or g78\n"
		"  --full       all of them, instead of the overview\n\n"
		"example: soctap list --gpu g715 overdraw\n",
	.run = run_list,
};
