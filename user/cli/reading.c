// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/reading.h"

#define MAX_OWN_OPTIONS 16

static const struct option shared[] = {
	{ "metrics", required_argument, NULL, 'm' },
	{ "from", required_argument, NULL, READ_OPTION_FROM },
	{ "to", required_argument, NULL, READ_OPTION_TO },
	{ "region", required_argument, NULL, READ_OPTION_REGION },
	{ "every", required_argument, NULL, READ_OPTION_EVERY },
	{ "screen", required_argument, NULL, READ_OPTION_SCREEN },
	{ "fps", required_argument, NULL, READ_OPTION_FPS },
	{ "gpu-mhz", required_argument, NULL, READ_OPTION_GPU_MHZ },
	{ "bytes-per-beat", required_argument, NULL, READ_OPTION_BEAT },
	{ "deltas", no_argument, NULL, READ_OPTION_DELTAS },
	{ "totals", no_argument, NULL, READ_OPTION_TOTALS },
	{ "duration", required_argument, NULL, READ_OPTION_DURATION },
	{ "budget", required_argument, NULL, READ_OPTION_BUDGET },
};

static int parse_screen(const char *text, double *pixels)
{
	char copy[32], *height_text = copy;
	bool fits = text_copy(copy, sizeof(copy), text);
	const char *width_text = strsep(&height_text, "xX*");
	uint64_t width, height;

	if (!fits || !height_text || !parse_u64(width_text, &width) ||
	    !parse_u64(height_text, &height) || !width || !height ||
	    MAX(width, height) > MAX_SCREEN_EDGE)
		return fail_usage("'%s' is not a screen size; write it like 1080x2400", text);
	*pixels = (double)(width * height);
	return 0;
}

int parse_every(const char *text, enum row_kind *rows, uint64_t *ns)
{
	return !strcmp(text, "frame") ? parse_row_kind(text, rows) : parse_length(text, ns);
}

static int take_option(struct read_options *reading, int option)
{
	struct summary_request *request = &reading->request;

	switch (option) {
	case 'm':
		append_argument(&reading->metrics, optarg);
		return 0;
	case READ_OPTION_FROM:
		return parse_duration(optarg, true, &request->from_ns);
	case READ_OPTION_TO:
		return parse_length(optarg, &request->to_ns);
	case READ_OPTION_REGION:
		request->region = optarg;
		return 0;
	case READ_OPTION_EVERY:
		reading->rows = ROWS_OF_WINDOWS;
		request->every_ns = 0;
		return parse_every(optarg, &reading->rows, &request->every_ns);
	case READ_OPTION_SCREEN:
		return parse_screen(optarg, &request->settings.screen_pixels);
	case READ_OPTION_FPS:
		return parse_positive(optarg, &request->settings.fps);
	case READ_OPTION_GPU_MHZ:
		return parse_gpu_hz(optarg, &request->settings.gpu_hz);
	case READ_OPTION_BEAT:
		return parse_beat_bytes(optarg, &request->settings.beat_bytes);
	case READ_OPTION_BUDGET:
		reading->budget_texts = array_grow(reading->budget_texts, reading->nr_budget_texts,
						   sizeof(optarg));
		reading->budget_texts[reading->nr_budget_texts++] = optarg;
		return 0;
	case READ_OPTION_DELTAS:
		reading->import.deltas = true;
		return 0;
	case READ_OPTION_TOTALS:
		reading->import.totals = true;
		return 0;
	default:
		return parse_length(optarg, &reading->import.duration_ns);
	}
}

int read_options_next_option(struct read_options *reading, int argc, char **argv,
			     const char *letters, const struct option *own)
{
	struct option all[ARRAY_SIZE(shared) + MAX_OWN_OPTIONS + 1] = { 0 };

	memcpy(all, shared, sizeof(shared));
	for (size_t i = 0; i < MAX_OWN_OPTIONS && own[i].name; i++)
		all[ARRAY_SIZE(shared) + i] = own[i];
	for (;;) {
		int option = next_option(argc, argv, letters, all);

		if (option != 'm' && (option < READ_OPTION_FROM || option >= READ_OPTION_END))
			return option;
		if (take_option(reading, option))
			return -1;
		if (reading->import.deltas && reading->import.totals)
			return fail_usage("give --deltas or --totals, not both");
	}
}

int read_options_select(const struct read_options *reading, const struct description *description,
			struct selection *selection)
{
	if (selection_choose(selection, reading->metrics, description))
		return -1;
	/* A later release may have recorded a metric that this one does not know. */
	if (!reading->metrics && description->metrics &&
	    selection_choose(selection, description->metrics, description))
		warning("%s", error_text());
	return 0;
}

int read_options_parse_budgets(struct read_options *reading)
{
	for (size_t i = 0; i < reading->nr_budget_texts; i++) {
		if (budgets_add(&reading->budgets, reading->budget_texts[i]))
			return -1;
	}
	return 0;
}

void read_options_free(struct read_options *reading)
{
	free(reading->budget_texts);
	budgets_free(&reading->budgets);
	free(reading->metrics);
}
