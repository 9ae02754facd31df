// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "cli/reading.h"
#include "report/destination.h"
#include "report/report.h"

struct report_arguments {
	const char *input;
	const char *output;
	const struct report_format *format;
	struct read_options reading;
	struct thresholds thresholds;
	enum time_base time_base;
	enum row_kind rows;
	bool marks, full;
};

enum {
	FORMAT = READ_OPTION_END,
	THRESHOLD,
	TIME,
	BY,
	FULL,
	MARKS
};

static const struct option options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "format", required_argument, NULL, FORMAT },
	{ "threshold", required_argument, NULL, THRESHOLD },
	{ "time", required_argument, NULL, TIME },
	{ "by", required_argument, NULL, BY },
	{ "full", no_argument, NULL, FULL },
	{ "marks", no_argument, NULL, MARKS },
	{ 0 },
};

static int take_option(struct report_arguments *arguments, int option)
{
	switch (option) {
	case 'o':
		arguments->output = destination_path(optarg);
		return 0;
	case FORMAT:
		arguments->format = report_format_by_name(optarg);
		return arguments->format ? 0 : -1;
	case THRESHOLD:
		return thresholds_add(&arguments->thresholds, optarg);
	case TIME:
		return parse_time_base(optarg, &arguments->time_base);
	case BY:
		return parse_row_kind(optarg, &arguments->rows);
	case FULL:
		arguments->full = true;
		return 0;
	default:
		arguments->marks = true;
		return 0;
	}
}

static int choose_rows(struct report_arguments *arguments)
{
	const struct read_options *reading = &arguments->reading;

	if (arguments->rows != ROWS_OF_WINDOWS &&
	    (reading->request.every_ns || reading->rows == ROWS_OF_FRAMES))
		return fail_usage("give --every or --by, not both");
	if (reading->rows == ROWS_OF_FRAMES)
		arguments->rows = ROWS_OF_FRAMES;
	return report_check_format(arguments->format, arguments->rows, reading->request.region);
}

static int parse_arguments(struct report_arguments *arguments, int argc, char **argv)
{
	int option;

	while ((option = read_options_next_option(&arguments->reading, argc, argv,
						  ":o:m:", options)) != OPTIONS_END) {
		if (option < 0 || take_option(arguments, option))
			return -1;
	}
	if (optind == argc)
		return fail_usage("name a capture or a log, or - for standard input");
	arguments->input = argv[optind++];
	if (!arguments->format)
		arguments->format = report_format_by_path(arguments->output);
	if (!arguments->format || choose_rows(arguments))
		return -1;
	if (arguments->format->is_binary && !arguments->output && isatty(STDOUT_FILENO))
		return fail_usage("that format is binary, and this is a terminal; give -o FILE");
	return expect_no_more(argc, argv);
}

static int select_metrics(const struct report_arguments *arguments,
			  const struct description *description, struct selection *selection)
{
	if (read_options_select(&arguments->reading, description, selection))
		return -1;
	if (!arguments->reading.metrics)
		report_select_more(selection, description, arguments->format, arguments->rows);
	return 0;
}

static int write_report(struct capture *capture, const struct selection *selection,
			struct report_arguments *arguments)
{
	struct report report = {
		.input = arguments->input,
		.budgets = &arguments->reading.budgets,
		.time_base = arguments->time_base,
		.series = arguments->reading.request.every_ns || arguments->rows != ROWS_OF_WINDOWS,
		.rows = arguments->rows,
		.is_chosen = arguments->reading.metrics,
		.full = arguments->full,
		.csv_marks = arguments->marks,
	};
	struct outfile file = { 0 };
	int err = summary_init(&report.summary, capture, selection, &arguments->reading.request);

	if (!err)
		err = diagnosis_init(&report.diagnosis, &capture->description,
				     &arguments->reading.request.settings, &arguments->thresholds);
	if (!err)
		err = timeline_check(capture, report.time_base);
	if (!err) {
		report.out = destination_open(&file, arguments->output, &arguments->input, 1);
		err = report.out ? report_write(&report, arguments->format) : -1;
	}
	err = destination_close(&file, err) ?: budgets_conclude(report.budgets);
	diagnosis_free(&report.diagnosis);
	summary_free(&report.summary);
	return err;
}

static int run_report(int argc, char **argv)
{
	struct report_arguments arguments = { 0 };
	struct selection selection = { 0 };
	struct capture *capture = NULL;
	int err = parse_arguments(&arguments, argc, argv);

	if (!err) {
		capture = capture_open(arguments.input, &arguments.reading.import);
		err = capture ? select_metrics(&arguments, &capture->description, &selection) : -1;
	}
	if (!err)
		err = read_options_parse_budgets(&arguments.reading) ?:
			      budgets_check_events(&arguments.reading.budgets,
						   &capture->description);
	if (!err)
		err = write_report(capture, &selection, &arguments);
	capture_close(capture);
	selection_free(&selection);
	thresholds_free(&arguments.thresholds);
	read_options_free(&arguments.reading);
	return err;
}

const struct command report_command = {
	.name = "report",
	.summary = "turn a capture or a log into metrics and findings",
	.help = "usage: soctap report FILE [OPTION]...\n"
		"Turns a capture, a log of simpleperf stat or perf stat, or a counter table\n"
		"into metrics and findings. FILE may be - for standard input.\n\n"
		"  --format F               text, the default; json or csv; html, a page with charts;\n"
		"                           svg, a figure for papers; or perfetto, a trace\n"
		"  -o, --output FILE        where to write; .json, .csv, .html, .svg and .pftrace\n"
		"                           set the format\n"
		"  -m, --metrics A,B|all    instead of the headline metrics; see soctap list\n"
		"  --from T, --to T         only this part, counted from the capture's start\n"
		"  --region TEXT            only the regions of this text; # stands for any number\n"
		"  --every T|frame          add a row for each window of this length, or each frame\n"
		"  --by region              add a row for each occurrence of each region\n"
		"  --full                   text with every table, instead of a summary\n"
		"  --time BASE              relative, the default, or boottime, monotonic or unix\n"
		"  --marks                  add the marks to CSV, as rows; the other formats have them\n"
		"  --screen WxH, --fps N    for the metrics per screen pixel\n"
		"  --gpu-mhz N              the GPU's clock, instead of the recorded one\n"
		"  --bytes-per-beat N       the width of the DSU's port, if soctap cannot tell it\n"
		"  --threshold ID=N         change a limit of the diagnosis; see soctap list rules\n"
		"  --budget EXPR            exit with 3 unless it holds, like 'p95(gpu_read_bw)<3GB/s'\n"
		"  --deltas, --totals       a log's blocks count one interval each, or from its start\n"
		"  --duration T             the length of a log that does not give it\n\n"
		"example: soctap report game.soctap -o game.html\n"
		"example: soctap report game.soctap --from 2s --every 100ms --format csv\n"
		"example: soctap report model.soctap --by region -o tokens.csv\n",
	.run = run_report,
};
