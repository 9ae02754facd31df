// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/units.h"
#include "cli/run_record.h"
#include "cli/run_sweep.h"
#include "cli/sampling.h"
#include "launch/outputs.h"
#include "record/output.h"
#include "view/sweep.h"
#include "view/timing.h"

#define DEFAULT_WARMUP 3
#define DEFAULT_REPEATS 31
#define DEFAULT_BEST 5
#define MAX_BEST 256

struct save {
	uint32_t index;
	const char *path;
};

struct run_arguments {
	const char *manifest, *device;
	struct launch_plan plan;
	struct recording_request recording;
	bool json;
	struct save *saves;
	size_t save_count;
	struct sweep_request sweep;
	bool has_sweep_option; /* one that means nothing without a sweep */
};

enum {
	DEVICE = 256,
	WARMUP,
	REPEATS,
	FORMAT,
	SAVE,
	NO_RESTORE,
	REPLACE,
	SWEEP,
	RANKING,
	GPU,
	REGISTERS,
	IGNORE_BOUNDS,
	BEST,
	TOLERANCE
};

static const struct option options[] = {
	{ "device", required_argument, NULL, DEVICE },
	{ "warmup", required_argument, NULL, WARMUP },
	{ "repeats", required_argument, NULL, REPEATS },
	{ "format", required_argument, NULL, FORMAT },
	{ "save", required_argument, NULL, SAVE },
	{ "no-restore", no_argument, NULL, NO_RESTORE },
	{ "output", required_argument, NULL, 'o' },
	{ "interval", required_argument, NULL, 'i' },
	{ "replace", no_argument, NULL, REPLACE },
	{ "sweep", required_argument, NULL, SWEEP },
	{ "ranking", required_argument, NULL, RANKING },
	{ "gpu", required_argument, NULL, GPU },
	{ "registers", required_argument, NULL, REGISTERS },
	{ "ignore-bounds", no_argument, NULL, IGNORE_BOUNDS },
	{ "best", required_argument, NULL, BEST },
	{ "tolerance", required_argument, NULL, TOLERANCE },
	{ 0 },
};

static int parse_save(struct run_arguments *arguments, const char *text)
{
	const char *equals = strchr(text, '=');
	char *number = allocated(strndup(text, strcspn(text, "=")));
	uint64_t index;
	bool valid = parse_u64(number, &index) && index <= UINT32_MAX;

	free(number);
	if (!valid || !equals || !equals[1])
		return fail_usage("--save takes N=FILE, such as 0=out.bin, not '%s'", text);
	arguments->saves = array_grow(arguments->saves, arguments->save_count, sizeof(struct save));
	arguments->saves[arguments->save_count++] = (struct save){ (uint32_t)index, equals + 1 };
	return 0;
}

static int parse_tolerance(const char *text, double *tolerance)
{
	*tolerance = 0;
	if (strcmp(text, "0") != 0 && (parse_positive(text, tolerance) || *tolerance >= 1))
		return fail_usage("--tolerance takes 0, or a fraction such as 0.001, not '%s'",
				  text);
	return 0;
}

static int take_sweep_option(struct sweep_request *sweep, int option)
{
	struct prediction_request *prediction = &sweep->prediction;

	switch (option) {
	case SWEEP:
		if (prediction->sweep_count == MAX_SWEEPS)
			return fail_usage("more than the limit of %d sweeps", MAX_SWEEPS);
		prediction->sweeps[prediction->sweep_count++] = optarg;
		return 0;
	case RANKING:
		sweep->ranking = optarg;
		return 0;
	case GPU:
		sweep->gpu = optarg;
		return 0;
	case REGISTERS:
		prediction->registers = optarg;
		return 0;
	case IGNORE_BOUNDS:
		prediction->ignore_bounds = true;
		return 0;
	case BEST:
		return parse_count("--best", optarg, 1, MAX_BEST, &sweep->best);
	case TOLERANCE:
		return parse_tolerance(optarg, &sweep->tolerance);
	default:
		return -1;
	}
}

static int take_option(struct run_arguments *arguments, int option)
{
	switch (option) {
	case DEVICE:
		arguments->device = optarg;
		return 0;
	case WARMUP:
		return parse_launches("--warmup", optarg, 0, &arguments->plan.warmup);
	case REPEATS:
		return parse_launches("--repeats", optarg, 1, &arguments->plan.repeats);
	case FORMAT:
		return parse_text_or_json(optarg, &arguments->json);
	case SAVE:
		return parse_save(arguments, optarg);
	case NO_RESTORE:
		arguments->plan.restore = false;
		return 0;
	case 'o':
		arguments->recording.output = optarg;
		return 0;
	case 'i':
		return parse_interval(optarg, &arguments->recording.sampling.interval_ns);
	case REPLACE:
		arguments->recording.sampling.replace = true;
		return 0;
	default:
		arguments->has_sweep_option = true;
		return take_sweep_option(&arguments->sweep, option);
	}
}

static bool is_sweep(const struct run_arguments *arguments)
{
	return arguments->sweep.prediction.sweep_count || arguments->sweep.ranking;
}

static int parse_arguments(struct run_arguments *arguments, int argc, char **argv)
{
	int option;

	while ((option = next_option(argc, argv, ":o:i:", options)) != OPTIONS_END) {
		if (take_option(arguments, option))
			return -1;
	}
	if (optind == argc)
		return fail_usage("name a manifest; see soctap run --help");
	arguments->manifest = argv[optind++];
	arguments->sweep.prediction.manifest = arguments->manifest;
	if (arguments->has_sweep_option && !is_sweep(arguments))
		return fail_usage(
			"--gpu, --registers, --ignore-bounds, --best and --tolerance go with --sweep");
	if (is_sweep(arguments) &&
	    (arguments->recording.output || arguments->save_count || !arguments->plan.restore))
		return fail_usage(
			"-o, --save and --no-restore are for one launch, and not for a sweep");
	return expect_no_more(argc, argv);
}

static int check_saves(const struct run_arguments *arguments, const struct manifest *manifest)
{
	for (size_t i = 0; i < arguments->save_count; i++) {
		uint32_t index = arguments->saves[i].index;

		if (index >= manifest->argument_count || !manifest->arguments[index].contents.count)
			return fail_usage(
				"--save: %s has no buffer or image at args[%u], counting from 0",
				manifest->path, index);
	}
	return 0;
}

static int check_output(const struct run_arguments *arguments, const struct manifest *manifest)
{
	const char *path = arguments->recording.output;

	if (!path)
		return 0;
	if (file_is_same(path, manifest->path) || file_is_same(path, manifest->source))
		return fail_usage("the capture would overwrite %s; give -o another name", path);
	for (size_t i = 0; i < arguments->save_count; i++) {
		if (!strcmp(path, arguments->saves[i].path) ||
		    file_is_same(path, arguments->saves[i].path))
			return fail_usage(
				"--save would overwrite the capture %s; give another name", path);
	}
	return refuse_report_name(path) ?: output_check(path);
}

static int measure(const struct run_arguments *arguments, const struct launch *launch)
{
	const char *output = arguments->recording.output;
	FILE *out = output && !strcmp(output, "-") ? stderr : stdout;
	struct timing timing;

	if (output ? launch_record(launch, &arguments->plan, &arguments->recording, &timing) :
		     launch_measure(launch, &arguments->plan, &timing))
		return -1;
	for (size_t i = 0; i < arguments->save_count; i++) {
		if (launch_save(launch, arguments->saves[i].index, arguments->saves[i].path))
			return -1;
	}
	if (arguments->json)
		print_run_json(out, timing_to_json(&timing));
	else
		print_timing_text(out, &timing);
	return 0;
}

static int sweep_manifest(const struct run_arguments *arguments, const struct manifest *manifest)
{
	json_t *sweep = run_sweep(&arguments->sweep, manifest, arguments->device, &arguments->plan);

	if (!sweep)
		return -1;
	if (arguments->json) {
		print_run_json(stdout, sweep);
		return 0;
	}
	print_sweep_text(stdout, sweep);
	json_decref(sweep);
	return 0;
}

static int run_manifest(const struct run_arguments *arguments, const struct manifest *manifest)
{
	struct launch launch = { 0 };
	struct runner runner;
	bool failed;

	if (is_sweep(arguments))
		return sweep_manifest(arguments, manifest);
	failed = runner_open(&runner, arguments->device) ||
		 launch_prepare(&launch, &runner, manifest, SHOW_BUILD_LOG) ||
		 measure(arguments, &launch);
	launch_free(&launch);
	runner_close(&runner);
	return failed ? -1 : 0;
}

static int prepare_remote_files(struct remote_command *remote,
				const struct run_arguments *arguments,
				const struct manifest *manifest)
{
	const char *output = arguments->recording.output;

	if (output && remote_command_add_output(remote, output))
		return -1;
	for (size_t i = 0; i < arguments->save_count; i++) {
		if (remote_command_add_output_file(remote, arguments->saves[i].path))
			return -1;
	}
	if (is_sweep(arguments) && prepare_remote_sweep(remote, &arguments->sweep))
		return -1;
	return remote_command_add_manifest(remote, arguments->manifest, manifest) ?:
		       remote_command_need_tool(remote, TOOL_RUNNER);
}

/* With @remote the kernel will be launched on the phone, and we only prepare that. */
static int run_or_prepare_remote(struct remote_command *remote, int argc, char **argv)
{
	struct run_arguments arguments = {
		.plan = { .warmup = DEFAULT_WARMUP, .repeats = DEFAULT_REPEATS, .restore = true },
		.recording.sampling = default_sampling(),
		.sweep = { .best = DEFAULT_BEST, .tolerance = USUAL_TOLERANCE },
	};
	struct manifest manifest = { 0 };
	bool failed = parse_arguments(&arguments, argc, argv) ||
		      manifest_read(&manifest, arguments.manifest) ||
		      check_saves(&arguments, &manifest) || check_output(&arguments, &manifest) ||
		      (remote ? prepare_remote_files(remote, &arguments, &manifest) :
				run_manifest(&arguments, &manifest));

	manifest_free(&manifest);
	free(arguments.saves);
	return failed ? -1 : EXIT_DONE;
}

static int run_run(int argc, char **argv)
{
	return run_or_prepare_remote(NULL, argc, argv);
}

const struct command run_command = {
	.name = "run",
	.summary = "time an OpenCL kernel on a real device, and record its counters",
	.help = "usage: soctap run MANIFEST [OPTION]...\n"
		"Launches the kernel that MANIFEST describes (docs/manifest.md), each time on the\n"
		"same data, and prints the median and the spread of the driver's own times.\n\n"
		"  --device D           an index, gpu, cpu or part of a name; the first GPU by default\n"
		"  --warmup N           launches that are not timed; 3 by default\n"
		"  --repeats N          launches that are timed; 31 by default\n"
		"  --format text|json   text by default\n"
		"  --save N=FILE        write the buffer or image args[N] after the last launch\n"
		"  --no-restore         let each launch see what the last one left\n"
		"  -o, --output FILE    record the counters and the times, for soctap compare\n"
		"  -i, --interval T     of that recording; 1ms by default\n"
		"  --replace            end the recordings that hold the counters it needs\n"
		"  --sweep S            as for soctap sim: time its best variants, and check that\n"
		"                       their outputs equal the original's (docs/simulator.md)\n"
		"  --best N             how many of them; 5 by default\n"
		"  --tolerance F        the relative error that floating outputs may have\n"
		"  --gpu PROFILE        to rank them with; the device's by default\n"
		"  --registers N        as for soctap sim\n"
		"  --ignore-bounds      as for soctap sim\n"
		"  --ranking FILE       take the variants from this JSON of soctap sim --sweep\n\n"
		"example: soctap run matmul.json --device gpu -o matmul.soctap\n",
	.run = run_run,
	.prepare_remote = run_or_prepare_remote,
};
