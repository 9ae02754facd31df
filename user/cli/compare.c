// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>

#include "analysis/compare/identity.h"
#include "base/units.h"
#include "capture/input.h"
#include "cli/command.h"
#include "cli/compare_folder.h"

enum {
	GPU = 256,
	GPU_MHZ,
	REGION,
	FROM,
	TO,
	LAUNCHES,
	REGISTERS,
	IGNORE_BOUNDS,
	FORCE,
	FORMAT
};

static const struct option options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "gpu", required_argument, NULL, GPU },
	{ "gpu-mhz", required_argument, NULL, GPU_MHZ },
	{ "region", required_argument, NULL, REGION },
	{ "from", required_argument, NULL, FROM },
	{ "to", required_argument, NULL, TO },
	{ "launches", required_argument, NULL, LAUNCHES },
	{ "registers", required_argument, NULL, REGISTERS },
	{ "ignore-bounds", no_argument, NULL, IGNORE_BOUNDS },
	{ "force", no_argument, NULL, FORCE },
	{ "format", required_argument, NULL, FORMAT },
	{ 0 },
};

static int take_option(struct compare_arguments *arguments, int option)
{
	struct measurement_request *measurement = &arguments->measurement;

	switch (option) {
	case 'o':
		arguments->output = destination_path(optarg);
		return 0;
	case GPU:
		arguments->gpu = optarg;
		return 0;
	case GPU_MHZ:
		return parse_gpu_mhz(optarg, &measurement->mhz);
	case REGION:
		measurement->region = optarg;
		return 0;
	case FROM:
		measurement->has_span = true;
		return parse_duration(optarg, true, &measurement->from_ns);
	case TO:
		measurement->has_span = true;
		return parse_length(optarg, &measurement->to_ns);
	case LAUNCHES:
		return parse_launches("--launches", optarg, 1, &measurement->launches);
	case REGISTERS:
		arguments->prediction.registers = optarg;
		return 0;
	case IGNORE_BOUNDS:
		arguments->prediction.ignore_bounds = true;
		return 0;
	case FORCE:
		arguments->force = true;
		return 0;
	case FORMAT:
		return parse_layout(optarg, &arguments->layout);
	default:
		return -1;
	}
}

static bool is_folder(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static int take_folder(struct compare_arguments *arguments, int argc, char **argv)
{
	const struct measurement_request *measurement = &arguments->measurement;

	arguments->is_folder = true;
	arguments->capture = argv[optind++];
	if (optind < argc)
		arguments->prediction.manifest = argv[optind++];
	if (measurement->region || measurement->has_span || measurement->launches)
		return fail_usage(
			"soctap kernels has marked and counted a folder's launches; leave out --region, --from, --to and --launches");
	if (arguments->prediction.registers && !arguments->prediction.manifest)
		return fail_usage(
			"--registers is for one launch; name its manifest after the folder");
	return expect_no_more(argc, argv);
}

static int parse_arguments(struct compare_arguments *arguments, int argc, char **argv)
{
	int option;

	while ((option = next_option(argc, argv, ":o:", options)) != OPTIONS_END) {
		if (take_option(arguments, option))
			return -1;
	}
	if (choose_layout(&arguments->layout, arguments->output))
		return -1;
	if (optind < argc && is_folder(argv[optind]))
		return take_folder(arguments, argc, argv);
	if (argc - optind < 2)
		return fail_usage(
			"name a capture and a manifest, or a folder that soctap kernels wrote; see soctap compare --help");
	arguments->capture = argv[optind++];
	arguments->prediction.manifest = argv[optind++];
	if (is_capture_file(arguments->prediction.manifest))
		return fail_usage("%s is a capture; that comes first, and then the manifest",
				  arguments->prediction.manifest);
	return expect_no_more(argc, argv);
}

static int predict_and_print(const struct compare_arguments *arguments,
			     const struct manifest *manifest, const struct measurement *measurement)
{
	struct side_by_side sides = { .measurement = measurement };
	struct profile gpu;
	int err;

	if ((arguments->gpu && profile_read(&gpu, arguments->gpu)) ||
	    choose_profile(&gpu, arguments, measurement->description) ||
	    predict_launch(&sides, &gpu, manifest, &arguments->prediction))
		return -1;
	make_rows(&sides);
	make_suggestions(&sides);
	err = write_comparison(arguments, &sides);
	side_by_side_free(&sides);
	return err;
}

static int compare_capture(struct compare_arguments *arguments, const struct manifest *manifest,
			   const struct launch_facts *wanted)
{
	const struct import_options import = { 0 };
	struct capture *capture = capture_open(arguments->capture, &import);
	struct measurement measurement;
	int err;

	if (!capture)
		return -1;
	arguments->measurement.kernel = wanted->kernel;
	if (measurement_take(&measurement, capture, &arguments->measurement))
		err = fail_within("%s: ", arguments->capture);
	else
		err = unless_forced(arguments, check_same_launch(&capture->description, wanted)) ?:
			      predict_and_print(arguments, manifest, &measurement);
	measurement_free(&measurement);
	capture_close(capture);
	return err;
}

static int run_compare(int argc, char **argv)
{
	struct compare_arguments arguments = { 0 };
	struct manifest manifest = { 0 };
	struct launch_facts wanted;
	bool failed;

	if (parse_arguments(&arguments, argc, argv))
		return -1;
	if (arguments.is_folder)
		return compare_folder(&arguments) ? -1 : EXIT_DONE;
	failed = manifest_read(&manifest, arguments.prediction.manifest) ||
		 identify_launch(&wanted, &manifest) ||
		 compare_capture(&arguments, &manifest, &wanted);
	manifest_free(&manifest);
	return failed ? -1 : EXIT_DONE;
}

const struct command compare_command = {
	.name = "compare",
	.summary = "set a kernel's measured counters beside the simulator's",
	.help = "usage: soctap compare CAPTURE MANIFEST [OPTION]...\n"
		"       soctap compare DIR [MANIFEST] [OPTION]...\n"
		"Simulates MANIFEST on the capture's GPU, prints predicted beside measured, and says\n"
		"what the differences suggest (docs/compare.md). CAPTURE is from soctap run -o, or any\n"
		"recording or counter table of a Mali; - is standard input.\n"
		"DIR is from soctap kernels. Its kernels are ranked by their share of the GPU's time,\n"
		"or with MANIFEST, that one launch is shown whole.\n\n"
		"  --gpu PROFILE        instead of the shipped one for the capture's GPU\n"
		"  --gpu-mhz N          the clock, instead of the recorded one\n"
		"  --region TEXT        the marked regions that hold the kernel\n"
		"  --from T, --to T     or this part, counted from the capture's start\n"
		"  --launches N         how many launches a region holds; 1 by default\n"
		"  --registers N        a work-item's registers, instead of the estimate\n"
		"  --ignore-bounds      drop accesses that are out of bounds, instead of failing\n"
		"  --force              go on if the capture is of another kernel or GPU\n"
		"  --format F           text, the default, or json or html\n"
		"  -o, --output FILE    instead of standard output; .json and .html set the format\n\n"
		"example: soctap compare matmul.soctap matmul.json --gpu pixel.json\n",
	.run = run_compare,
};
