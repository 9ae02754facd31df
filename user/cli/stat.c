// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/units.h"
#include "cli/reading.h"
#include "cli/sampling.h"
#include "cli/stat.h"
#include "report/destination.h"

#define MAX_REPEATS 1000

enum {
	FORMAT = 256,
	EVERY,
	BASELINE,
	BUDGET,
	TIME,
	MARKS,
	BY,
	REGION,
	FULL
};

static const struct option options[] = {
	SAMPLING_OPTIONS,
	{ "duration", required_argument, NULL, 'd' },
	{ "output", required_argument, NULL, 'o' },
	{ "repeat", required_argument, NULL, 'r' },
	{ "format", required_argument, NULL, FORMAT },
	{ "every", required_argument, NULL, EVERY },
	{ "baseline", no_argument, NULL, BASELINE },
	{ "budget", required_argument, NULL, BUDGET },
	{ "time", required_argument, NULL, TIME },
	{ "marks", no_argument, NULL, MARKS },
	{ "by", required_argument, NULL, BY },
	{ "region", required_argument, NULL, REGION },
	{ "full", no_argument, NULL, FULL },
	{ 0 },
};

static int parse_format(const char *text, const struct report_format **format)
{
	*format = !strcmp(text, "text") ? &text_format :
		  !strcmp(text, "json") ? &json_format :
		  !strcmp(text, "csv")	? &csv_format :
					  NULL;
	if (!*format && strcmp(text, "jsonl") != 0)
		return fail_usage("--format takes text, json, csv or jsonl, not '%s'", text);
	return 0;
}

static int take_option(struct stat_request *request, const char **output, int option)
{
	switch (option) {
	case 'd':
		return parse_length(optarg, &request->recording.duration_ns);
	case 'o':
		*output = optarg;
		return 0;
	case 'r':
		return parse_count("-r", optarg, 1, MAX_REPEATS, &request->repeats);
	case FORMAT:
		request->format_name = optarg;
		return parse_format(optarg, &request->format);
	case EVERY:
		return parse_every(optarg, &request->rows, &request->every_ns);
	case BY:
		return parse_row_kind(optarg, &request->rows);
	case REGION:
		request->region = optarg;
		return 0;
	case FULL:
		request->full = true;
		return 0;
	case BASELINE:
		request->baseline = true;
		return 0;
	case MARKS:
		request->csv_marks = true;
		return 0;
	case BUDGET:
		return budgets_add(&request->budgets, optarg);
	case TIME:
		return parse_time_base(optarg, &request->time_base);
	default:
		return take_sampling_option(&request->recording.sampling, option);
	}
}

static int choose_format_by_path(struct stat_request *request, const char *path)
{
	static const char *const names[] = { "json", "jsonl", "csv" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (destination_is(path, names[i])) {
			request->format_name = names[i];
			return parse_format(names[i], &request->format);
		}
	}
	return refuse_report_name(path);
}

static bool is_feed(const struct stat_request *request)
{
	return !request->format || (request->format == &csv_format && request->every_ns);
}

/* These are refused now, so that the user's command does not run in vain. */
static int check_combination(const struct stat_request *request)
{
	const struct recording_request *recording = &request->recording;

	if (request->every_ns && request->rows != ROWS_OF_WINDOWS)
		return fail_usage("give one of --every T, --every frame and --by");
	if (is_feed(request) && (request->rows != ROWS_OF_WINDOWS || request->region))
		return fail_usage(
			"the live feed has only windows; for frames and regions give --format text, json or csv, and no --every T");
	if ((request->repeats && is_feed(request)) ||
	    (request->baseline && (!request->format || request->format == &csv_format)))
		return fail_usage(
			"-r and --baseline need --format text or json; -r also takes csv with no --every T");
	if (stat_has_rows_of_runs(request) && request->csv_marks)
		return fail_usage("the rows of -r have no marks among them; add --by region");
	if (request->rows == ROWS_OF_FRAMES && !recording->sampling.package)
		return fail_usage("--every frame needs an app's frames; give --app PACKAGE");
	if (request->repeats && !recording->command && !recording->duration_ns)
		return fail_usage("-r needs something to repeat; give -d, or -- and a command");
	return 0;
}

static int parse_arguments(struct stat_request *request, const char **output, int argc, char **argv)
{
	struct recording_request *recording = &request->recording;
	int option;

	while ((option = next_option(argc, argv, "+:d:o:r:" SAMPLING_LETTERS, options)) !=
	       OPTIONS_END) {
		if (take_option(request, output, option))
			return -1;
	}
	if (take_command(recording, argc, argv) ||
	    (!request->format_name && choose_format_by_path(request, *output)))
		return -1;
	if (check_combination(request))
		return -1;
	budgets_select(&request->budgets, &recording->sampling.also);
	return 0;
}

static bool is_standard_output(const char *path)
{
	return !strcmp(path, "-") || file_is_same(path, "/proc/self/fd/1");
}

static int place_results(struct stat_request *request, const char *path)
{
	request->out = request->recording.command && !path ? stderr : stdout;
	if (!path || is_standard_output(path))
		return 0;
	request->out = stderr;
	if (file_is_same(path, "/proc/self/fd/2"))
		return 0;
	request->path = path;
	return refuse_overwriting_capture(path, "the results");
}

static int run_stat(int argc, char **argv)
{
	struct stat_request request = { .recording.sampling = default_sampling(),
					.format = &text_format };
	const char *output = NULL;
	int status;

	request.recording.was_cut = &request.was_cut;
	status = parse_arguments(&request, &output, argc, argv) ?: place_results(&request, output);
	if (!status)
		status = (is_feed(&request) ? stat_as_feed : stat_as_report)(&request);
	if (!status && request.was_cut && request.budgets.count)
		status = fail(
			"it was cut short, so the budgets are not shown to hold; run it again");
	budgets_free(&request.budgets);
	sampling_free(&request.recording.sampling);
	return status;
}

static int prepare_remote_results(struct remote_command *remote, const char *path)
{
	if (!is_standard_output(path))
		return refuse_overwriting_capture(path, "the results") ?:
			       remote_command_add_output_file(remote, path);
	remote_command_replace(remote, path, xstrdup("-"));
	return 0;
}

static int prepare_remote_stat(struct remote_command *remote, int argc, char **argv)
{
	struct stat_request request = { .recording.sampling = default_sampling(),
					.format = &text_format };
	const char *output = NULL;
	int err = parse_arguments(&request, &output, argc, argv);

	if (!err && output)
		err = prepare_remote_results(remote, output);
	/* The file has another name on the phone. */
	if (request.format_name)
		string_list_add(&remote->added_options,
				xasprintf("--format=%s", request.format_name));
	prepare_remote_recording(remote, request.recording.command, request.recording.duration_ns);
	budgets_free(&request.budgets);
	sampling_free(&request.recording.sampling);
	return err;
}

const struct command stat_command = {
	.name = "stat",
	.summary = "give the metrics of a command, or a live feed of them",
	.help = "usage: soctap stat [OPTION]... [-- COMMAND [ARG]...]\n"
		"Samples until the duration is over, COMMAND ends, or Ctrl-C, and reports. With\n"
		"COMMAND the results go to standard error.\n\n"
		"  -d, --duration T         such as 10s\n"
		"  -o, --output FILE        the results go here; .json, .jsonl and .csv set the format\n"
		"  --format F               text, json or csv at the end; jsonl, and csv with\n"
		"                           --every T, as each window ends\n"
		"  --every T|frame          a row for each window of this length, or each frame\n"
		"  --by region              a row for each occurrence of each marked region\n"
		"  --region TEXT            report and budgets are of only the regions of this text\n"
		"  --full                   text with every table, instead of a summary\n"
		"  --time BASE              relative, boottime, monotonic or unix\n"
		"  --marks                  CSV has a row for each mark; JSON always has the marks\n"
		"  -r, --repeat N           run N times, and give the spread of each marked phase too\n"
		"  --baseline               first measure an idle second, and subtract its traffic\n"
		"  --budget EXPR            exit with 3 unless it holds, like 'cpu_refill_bw<1GB/s'\n" SAMPLING_HELP
		"\nexample: soctap stat -r 5 --baseline -- ./benchmark\n"
		"example: soctap stat --every 100ms --format csv -m gpu_util,total_bw\n",
	.run = run_stat,
	.prepare_remote = prepare_remote_stat,
};
