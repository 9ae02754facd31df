// SPDX-License-Identifier: GPL-2.0
/*
 * A window's own value would not do as its level. An idle window has no overdraw, and a nearly
 * idle one has a wild overdraw that hardly counts in the run's. So the levels are the jackknife's
 * pseudo-values: a window's influence is what leaving it out changes in the figure, and its level
 * is the figure plus that influence, scaled up to the whole run. For a rate, that is simply the
 * rate in the window.
 */
#include <stdlib.h>

#include "analysis/series.h"
#include "base/alloc.h"
#include "base/units.h"

/*
 * @window: the current window, which may be made of pieces from several occurrences of a region
 * @rest:   the whole run, less the current window
 * @series: one for each figure; its levels hold influences until all are known
 */
struct jackknife {
	const struct summary *summary;
	size_t nr_figures;
	size_t nr_windows;
	uint64_t window_ns, filled_ns;
	struct window window, rest;
	struct level_series *series;
};

/*
 * The mean of a sensor's readings is rounded to a whole number, which would swallow one window's
 * influence. It is a plain mean over time, so the window's own value tells the same.
 */
static void take_readings(struct jackknife *jackknife, const struct window *window)
{
	const struct summary *summary = jackknife->summary;
	const struct value *values = evaluator_run(summary->evaluator, window);

	for (size_t i = 0; i < jackknife->nr_figures; i++) {
		const struct value own = values[summary->figures[i].index];
		struct level_series *series = &jackknife->series[i];

		if (series->is_reading && !is_null(own))
			series->levels[series->count - 1] = (own.number - series->value) /
							    (double)(jackknife->nr_windows - 1);
	}
}

static void leave_out(struct jackknife *jackknife)
{
	const struct window *window = &jackknife->window;
	const struct summary *summary = jackknife->summary;
	const struct description *description = &summary->capture->description;
	const struct value *values;

	window_clear(&jackknife->rest, description);
	window_add(&jackknife->rest, &summary->whole, description);
	window_subtract(&jackknife->rest, window, description);
	values = evaluator_run(summary->evaluator, &jackknife->rest);
	for (size_t i = 0; i < jackknife->nr_figures; i++) {
		struct level_series *series = &jackknife->series[i];

		series->levels[series->count++] = series->value -
						  values[summary->figures[i].index].number;
	}
	take_readings(jackknife, window);
	window_clear(&jackknife->window, description);
	jackknife->filled_ns = 0;
}

static uint64_t end_of_window(void *context, uint64_t start_ns)
{
	const struct jackknife *jackknife = context;

	return start_ns + jackknife->window_ns - jackknife->filled_ns;
}

static int take_piece(void *context, const struct window *piece)
{
	struct jackknife *jackknife = context;

	window_add(&jackknife->window, piece, &jackknife->summary->capture->description);
	jackknife->filled_ns += window_length_ns(piece);
	if (jackknife->filled_ns == jackknife->window_ns)
		leave_out(jackknife);
	return 0;
}

/* Windows finer than the samples of a source would only repeat them. */
static size_t count_windows(const struct summary *summary)
{
	const struct description *description = &summary->capture->description;
	uint64_t windows = MIN(summary_samples(summary), MAX_SERIES);

	for (size_t i = 0; i < description->nr_sources; i++) {
		if (source_is_hardware(&description->sources[i]) &&
		    summary->whole.tallies[i].samples)
			windows = MIN(windows, summary->whole.tallies[i].samples);
	}
	return MIN(windows, summary_span_ns(summary) / NS_PER_US);
}

static int find_influences(struct jackknife *jackknife)
{
	const struct summary *summary = jackknife->summary;
	const struct description *description = &summary->capture->description;
	const struct window_sink sink = { { .next = end_of_window }, take_piece, jackknife };
	int err;

	/* The length is rounded up, so that no extra window is left over at the end. */
	jackknife->window_ns = howmany(summary_span_ns(summary), jackknife->nr_windows);
	window_init(&jackknife->window, description);
	window_init(&jackknife->rest, description);
	err = summary_walk_again(summary, &sink, 1);
	if (!err && jackknife->filled_ns)
		leave_out(jackknife);
	window_free(&jackknife->window, description);
	window_free(&jackknife->rest, description);
	return err;
}

static void turn_influences_into_levels(struct level_series *series)
{
	/* A mean without one window is over the others, but a total just lacks that window. */
	const double scale = (double)series->count - !series->is_total;
	double mean = 0;

	for (size_t i = 0; i < series->count; i++)
		mean += series->levels[i] / (double)series->count;
	for (size_t i = 0; i < series->count; i++)
		series->levels[i] = series->value + scale * (series->levels[i] - mean);
	if (series->count < MIN_SERIES)
		series->why =
			"an estimate of noise takes 8 samples or more in each input, or more runs";
	else if (isnan(mean))
		series->why = "it rests on one moment, which shows no noise";
}

double series_divisor(const struct summary *summary, const struct figure *figure)
{
	return summary->region && figure_is_total(summary, figure) ? (double)summary->occurrences :
								     1;
}

static void count_in_occurrences(struct level_series *series, const struct summary *summary)
{
	series->seconds = (double)summary->occurrences;
	if (!series->is_total)
		return;
	series->is_total = false;
	series->value /= series->seconds;
	for (size_t i = 0; i < series->count; i++)
		series->levels[i] /= series->seconds;
}

struct level_series *series_measure(const struct summary *summary)
{
	struct jackknife jackknife = {
		.summary = summary,
		.nr_figures = summary->nr_figures + summary->nr_hidden,
		.nr_windows = count_windows(summary),
	};
	int err;

	jackknife.series = xcalloc(jackknife.nr_figures, sizeof(struct level_series));
	for (size_t i = 0; i < jackknife.nr_figures; i++) {
		const struct figure *figure = &summary->figures[i];

		jackknife.series[i] = (struct level_series){
			.value = figure->value.number,
			.seconds = seconds(summary_span_ns(summary)),
			.is_total = figure_is_total(summary, figure),
			.is_reading = figure_definition(summary, figure)->kind == DEFINED_CONTEXT,
			.levels = xcalloc(jackknife.nr_windows, sizeof(double)),
		};
	}
	err = jackknife.nr_windows >= MIN_SERIES ? find_influences(&jackknife) : 0;
	if (err) {
		series_free(jackknife.series, jackknife.nr_figures);
		return NULL;
	}
	for (size_t i = 0; i < jackknife.nr_figures; i++) {
		turn_influences_into_levels(&jackknife.series[i]);
		if (summary->region)
			count_in_occurrences(&jackknife.series[i], summary);
	}
	return jackknife.series;
}

void series_free(struct level_series *series, size_t nr_figures)
{
	for (size_t i = 0; series && i < nr_figures; i++)
		free(series[i].levels);
	free(series);
}
