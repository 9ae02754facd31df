// SPDX-License-Identifier: GPL-2.0
#include "cli/reading.h"
#include "metrics/events.h"
#include "report/destination.h"
#include "view/diff/diff.h"

struct diff_output {
	const char *path;
	enum layout layout;
	enum diff_detail detail;
};

/* The first @nr_before of the files are A's, and the others B's. */
struct diff_inputs {
	size_t count;
	size_t nr_before;
	const char *paths[SIDES * MAX_RUNS];
	struct capture *captures[SIDES * MAX_RUNS];
};

/* getopt gives each file in its place as OPTION_FILE, if its letters begin with a dash. */
#define OPTION_FILE 1

enum {
	OPTION_FORMAT = READ_OPTION_END,
	OPTION_FULL,
	OPTION_VS
};

static const struct option options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "format", required_argument, NULL, OPTION_FORMAT },
	{ "full", no_argument, NULL, OPTION_FULL },
	{ "vs", no_argument, NULL, OPTION_VS },
	{ 0 },
};

static int add_file(struct diff_inputs *files, const char *path)
{
	if (files->count - files->nr_before == MAX_RUNS)
		return fail_usage("a side takes at most %d runs, and --vs parts the two sides",
				  MAX_RUNS);
	for (size_t i = 0; i < files->count; i++) {
		if (!strcmp(path, "-") && !strcmp(files->paths[i], "-"))
			return fail_usage(
				"only one input can be standard input; put the other in a file");
	}
	files->paths[files->count++] = path;
	return 0;
}

static int take_option(struct diff_inputs *files, struct diff_output *output, int option)
{
	switch (option) {
	case OPTION_FILE:
		return add_file(files, optarg);
	case OPTION_FORMAT:
		return parse_layout(optarg, &output->layout);
	case OPTION_FULL:
		output->detail = DIFF_FULL;
		return 0;
	case OPTION_VS:
		if (files->nr_before || !files->count)
			return fail_usage(
				"give --vs once, between the runs before and those after");
		files->nr_before = files->count;
		return 0;
	case 'o':
		output->path = destination_path(optarg);
		return 0;
	default:
		return -1;
	}
}

static int parse_arguments(struct read_options *reading, struct diff_inputs *files,
			   struct diff_output *output, int argc, char **argv)
{
	int option;

	while ((option = read_options_next_option(reading, argc, argv, "-:o:m:", options)) !=
	       OPTIONS_END) {
		if (take_option(files, output, option))
			return -1;
	}
	/* These follow a "--". */
	while (optind < argc) {
		if (add_file(files, argv[optind++]))
			return -1;
	}
	if (reading->rows == ROWS_OF_FRAMES)
		return fail_usage("diff has no rows of frames; give --every a time, such as 100ms");
	if (reading->metrics)
		output->detail = DIFF_FULL;
	if (choose_layout(&output->layout, output->path))
		return -1;
	if (!files->nr_before && files->count > SIDES)
		return fail_usage(
			"unexpected '%s'; for several runs, write soctap diff A... --vs B...",
			files->paths[SIDES]);
	files->nr_before = files->nr_before ?: 1;
	if (files->count <= files->nr_before)
		return fail_usage("name two captures or logs: the one before, and the one after");
	return 0;
}

static int write_diff(const struct diff *diff, const struct diff_inputs *files,
		      const struct diff_output *output)
{
	struct outfile file;
	FILE *out = destination_open(&file, output->path, files->paths, files->count);
	int err = 0;

	if (!out)
		return -1;
	if (output->layout == LAYOUT_HTML)
		err = print_diff_html(out, diff);
	else if (output->layout == LAYOUT_JSON)
		print_diff_json(out, diff);
	else
		print_diff_text(out, diff, output->detail);
	return destination_close(&file, err);
}

/* A log does not name its device. */
static bool may_be_one_device(const struct description *a, const struct description *b)
{
	return !*a->device || !*b->device || !strcmp(a->device, b->device);
}

/* If only some runs know their DSU's width, the others would seem to differ by a factor of two. */
static void share_beat_width(const struct diff_inputs *files)
{
	for (size_t i = 0; i < files->count; i++) {
		struct description *run = &files->captures[i]->description;

		for (size_t j = 0; j < files->count && run->dsu_beat.basis == BEAT_ASSUMED; j++) {
			const struct description *other = &files->captures[j]->description;

			if (other->dsu_beat.basis == BEAT_ASSUMED || !may_be_one_device(run, other))
				continue;
			if (other->dsu_beat.bytes != run->dsu_beat.bytes &&
			    description_has_beats(run))
				notice("%s does not show the width of a DSU beat; taking the %u bytes of %s",
				       files->paths[i], other->dsu_beat.bytes, files->paths[j]);
			run->dsu_beat = other->dsu_beat;
		}
	}
}

static int compare_captures(const struct diff_inputs *files, struct read_options *reading,
			    const struct diff_output *output)
{
	struct selection selection = { 0 };
	struct diff diff = {
		.selection = &selection,
		.request = &reading->request,
		.budgets = &reading->budgets,
	};
	int err = 0;

	if (!reading->request.settings.beat_bytes)
		share_beat_width(files);
	/* -m may name an event that only a later input has. */
	for (size_t i = 0; i < files->count; i++)
		events_define(&files->captures[i]->description);
	for (size_t i = 0; i < files->count && !err; i++)
		err = read_options_select(reading, &files->captures[i]->description, &selection);
	/* A faster region has higher rates, so it is its bytes that tell what it costs. */
	for (size_t i = 0; i < files->count && reading->request.region && !reading->metrics; i++)
		selection_add_bytes(&selection, &files->captures[i]->description);
	err = err ?: read_options_parse_budgets(reading);
	for (size_t i = 0; i < files->count && !err; i++)
		err = budgets_check_events(&reading->budgets, &files->captures[i]->description);
	for (size_t i = 0; i < files->count && !err; i++)
		err = diff_add_run(&diff, i < files->nr_before ? SIDE_A : SIDE_B, files->paths[i],
				   files->captures[i]);
	if (!err) {
		diff_finish(&diff);
		err = write_diff(&diff, files, output);
	}
	if (!err)
		err = budgets_conclude(&reading->budgets);
	diff_free(&diff);
	selection_free(&selection);
	return err;
}

static int run_diff(int argc, char **argv)
{
	struct read_options reading = { .budgets.for_diff = true };
	struct diff_inputs files = { 0 };
	struct diff_output output = { 0 };
	int err = parse_arguments(&reading, &files, &output, argc, argv);

	for (size_t i = 0; i < files.count && !err; i++) {
		files.captures[i] = capture_open(files.paths[i], &reading.import);
		err = files.captures[i] ? 0 : -1;
	}
	if (!err)
		err = compare_captures(&files, &reading, &output);
	for (size_t i = 0; i < files.count; i++)
		capture_close(files.captures[i]);
	read_options_free(&reading);
	return err;
}

const struct command diff_command = {
	.name = "diff",
	.summary = "say whether one capture or log is better than another, and what changed",
	.help = "usage: soctap diff A B [OPTION]...\n"
		"       soctap diff A... --vs B... [OPTION]...\n"
		"Says whether B is better or worse than A, which findings came and went, and which\n"
		"metrics changed by more than the noise. Frames, or the time of a kernel or region,\n"
		"outrank traffic and power. Each input should cover the same work. With several\n"
		"runs, a side's value is their mean, and the noise comes from their spread.\n\n"
		"  --vs                     ends A's runs and begins B's; at most 32 a side\n"
		"  --format text|json|html  text by default\n"
		"  -o, --output FILE        instead of standard output; .json and .html set the format\n"
		"  --full                   every metric in text, and why any has no value\n"
		"  -m, --metrics A,B|all    instead of the headline metrics; see soctap list\n"
		"  --budget EXPR            exit with 3 unless it holds; a metric is B's value, and\n"
		"                           change(METRIC) and noise(METRIC) are in percent of A's;\n"
		"                           a noise of over 10% excuses nothing\n"
		"  --from T, --to T         only this part of each, counted from its start\n"
		"  --region TEXT            only the regions of this text; # stands for any number.\n"
		"                           Time and totals are those of the mean occurrence\n"
		"  --every T                the windows of p95() and max(); 100ms by default\n"
		"  --screen, --fps, --gpu-mhz, --bytes-per-beat, --deltas, --totals, --duration\n"
		"                           as for soctap report, and for every input\n\n"
		"example: soctap diff old.soctap new.soctap --budget 'change(gpu_read_bw)<5%'\n"
		"example: soctap diff old.soctap new.soctap --region token\n"
		"example: soctap diff old-*.soctap --vs new-*.soctap -o diff.html\n",
	.run = run_diff,
};
