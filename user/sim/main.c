// SPDX-License-Identifier: GPL-2.0
/*
 * The command line of soctap-sim, which `soctap sim` runs. The process ends after one answer, so
 * the simulator frees little of its memory.
 */
#include <string.h>
#include <unistd.h>

#include "base/options.h"
#include "base/text.h"
#include "base/units.h"
#include "sim/answer/text.h"
#include "sim/facts.h"
#include "sim/front/init.h"
#include "sim/sweep.h"
#include "workload/profile_keys.h"

#define MAX_MHZ 100000
#define LEAST_REGISTERS 8

struct command_line {
	const char *manifest, *gpu, *cores, *mhz, *registers, *options, *dump, *init, *kernel,
		*driver;
	char *sweeps[MAX_SWEEPS];
	size_t sweep_count;
	bool json, ignore_bounds;
};

enum {
	GPU = 256,
	CORES,
	MHZ,
	REGISTERS,
	OPTIONS,
	DUMP,
	INIT,
	KERNEL,
	DRIVER,
	SWEEP,
	FORMAT,
	IGNORE_BOUNDS
};

static const struct option options[] = {
	{ "gpu", required_argument, NULL, GPU },
	{ "cores", required_argument, NULL, CORES },
	{ "gpu-mhz", required_argument, NULL, MHZ },
	{ "registers", required_argument, NULL, REGISTERS },
	{ "options", required_argument, NULL, OPTIONS },
	{ "dump", required_argument, NULL, DUMP },
	{ "init", required_argument, NULL, INIT },
	{ "kernel", required_argument, NULL, KERNEL },
	{ "driver", required_argument, NULL, DRIVER },
	{ "sweep", required_argument, NULL, SWEEP },
	{ "format", required_argument, NULL, FORMAT },
	{ "ignore-bounds", no_argument, NULL, IGNORE_BOUNDS },
	{ 0 },
};

static int take_option(struct command_line *to, int option)
{
	/* This follows the order of the enum above, from GPU on. */
	const char **texts[] = { &to->gpu,  &to->cores, &to->mhz,    &to->registers, &to->options,
				 &to->dump, &to->init,	&to->kernel, &to->driver };

	if (option < 0)
		return -1;
	if (option == FORMAT)
		return parse_text_or_json(optarg, &to->json);
	if (option == SWEEP && to->sweep_count == MAX_SWEEPS)
		return fail_usage("more than the limit of %d sweeps", MAX_SWEEPS);
	if (option == SWEEP)
		to->sweeps[to->sweep_count++] = optarg;
	else if (option == IGNORE_BOUNDS)
		to->ignore_bounds = true;
	else
		*texts[option - GPU] = optarg;
	return 0;
}

static int parse_arguments(struct command_line *to, int argc, char **argv)
{
	int option;

	while ((option = next_option(argc, argv, ":", options)) != OPTIONS_END) {
		if (take_option(to, option))
			return -1;
	}
	if (to->init)
		return expect_no_more(argc, argv);
	if (optind == argc)
		return fail_usage("name a manifest; see soctap sim --help");
	to->manifest = argv[optind++];
	if (!strcmp(strrchr(to->manifest, '.') ?: "", ".cl"))
		return fail_usage("%s is a source, not a manifest; soctap sim --init %s writes one",
				  to->manifest, to->manifest);
	if (!to->gpu)
		return fail_usage("name a GPU, such as --gpu mali-g715; see soctap sim --help");
	if (to->kernel)
		return fail_usage("--kernel goes with --init; a manifest names its own kernel");
	if (to->dump && !text_in_list("ir,trace", to->dump))
		return fail_usage("--dump takes ir or trace, not '%s'", to->dump);
	if (to->dump && (to->sweep_count || to->json))
		return fail_usage(
			"--dump prints text about one launch, and takes no --sweep or --format json");
	return expect_no_more(argc, argv);
}

static int parse_count(const char *option, const char *text, unsigned int least, unsigned int most,
		       unsigned int *count)
{
	uint64_t number;

	if (!text)
		return 0;
	if (!parse_u64(text, &number) || number < least || number > most)
		return fail_usage("%s takes %u to %u, not '%s'", option, least, most, text);
	*count = number;
	return 0;
}

static int read_settings(struct sim_settings *settings, const struct command_line *from)
{
	struct profile *gpu = &settings->gpu;
	unsigned int cores = 0;

	settings->ignore_bounds = from->ignore_bounds;
	if (profile_read(gpu, from->gpu) ||
	    parse_count("--cores", from->cores, 1, MAX_CORES, &cores) ||
	    parse_count("--registers", from->registers, LEAST_REGISTERS, gpu->max_registers,
			&settings->registers))
		return -1;
	gpu->cores = cores ?: gpu->cores;
	if (from->mhz && (parse_positive(from->mhz, &gpu->clock_mhz) || gpu->clock_mhz < 1 ||
			  gpu->clock_mhz > MAX_MHZ))
		return fail_usage("--gpu-mhz takes 1 to %d, not '%s'", MAX_MHZ, from->mhz);
	if (from->mhz)
		profile_set(gpu, &gpu->clock_mhz, gpu->clock_mhz, ORIGIN_MEASURED);
	if (gpu->is_covering)
		notice("the profile %s covers %s; simulating %u cores at %g MHz, which --cores and --gpu-mhz change",
		       gpu->name, from->gpu, gpu->cores, gpu->clock_mhz);
	return 0;
}

static int parse_driver(const char *text, struct driver_facts *facts)
{
	json_error_t error;
	const struct field root = { .json = text ? json_loads(text, 0, &error) : NULL };

	if (text && !json_is_object(root.json))
		return fail_usage(
			"--driver takes a JSON object, like a manifest's \"driver\", not '%s'",
			text);
	return driver_facts_read(facts, &root) ? fail_usage("--driver: %s", error_text()) : 0;
}

static int print(const struct command_line *arguments, json_t *answer)
{
	if (!answer)
		return -1;
	if (arguments->json)
		puts(json_dumps(answer, JSON_REAL_PRECISION(9)));
	else if (arguments->sweep_count)
		print_sweep(answer, stdout);
	else
		print_answer(answer, stdout);
	return EXIT_DONE;
}

static int run(int argc, char **argv)
{
	struct command_line arguments = { 0 };
	struct sim_settings settings = { 0 };
	struct driver_facts given;
	struct manifest manifest;

	if (parse_arguments(&arguments, argc, argv))
		return -1;
	if (arguments.init)
		return write_manifest(arguments.init, arguments.kernel, arguments.options, stdout);
	if (read_settings(&settings, &arguments) || parse_driver(arguments.driver, &given) ||
	    manifest_read_with(&manifest, arguments.manifest, arguments.options) ||
	    choose_driver_facts(&settings, &manifest, &given))
		return -1;
	if (arguments.dump && !strcmp(arguments.dump, "ir"))
		return dump_ir(&manifest, &settings, stdout);
	if (arguments.dump)
		return dump_trace(&manifest, &settings, stdout);
	if (arguments.sweep_count)
		return print(&arguments,
			     sweep(&manifest, &settings, arguments.sweeps, arguments.sweep_count));
	return print(&arguments, simulate(&manifest, &settings));
}

int main(int argc, char **argv)
{
	argv[0] = "sim";
	/* LLVM's destructors would take longer than some simulations. */
	_exit(conclude(run(argc, argv)));
}
