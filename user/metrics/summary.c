// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "metrics/gpu.h"
#include "metrics/summary.h"

/* Bounds the work that a damaged time stamp or a slip in --every can cause. */
#define MAX_WINDOWS 100000000
/* As a length of window, it stands for a whole occurrence of a region. */
#define WHOLE_STRETCH UINT64_MAX

/* Some logs state no interval, so the mean length of their samples stands in for it. */
static uint64_t mean_sample_ns(struct capture *capture, size_t source)
{
	struct sample_cursor cursor;
	uint64_t samples = 0, sum_ns = 0;

	samples_open(&cursor, capture, source);
	for (; samples_next(&cursor) > 0; samples++)
		sum_ns += cursor.sample.end_ns - cursor.sample.start_ns;
	samples_close(&cursor);
	return sum_ns / MAX(samples, 1U);
}

static uint64_t longest_interval_ns(struct capture *capture)
{
	uint64_t longest_ns = 0;

	for (size_t i = 0; i < capture->description.nr_sources; i++) {
		const struct source *source = &capture->description.sources[i];

		if (source_is_hardware(source))
			longest_ns = MAX(longest_ns,
					 source->interval_ns ?: mean_sample_ns(capture, i));
	}
	return longest_ns;
}

static int choose_windows(struct summary *summary, const struct summary_request *request)
{
	uint64_t length_ns = summary->capture->end_ns - summary->capture->start_ns;

	if (request->to_ns && request->to_ns <= request->from_ns)
		return fail_usage("--to must be later than --from");
	if (request->from_ns && request->from_ns >= length_ns)
		return fail_usage("--from %s is past the end; the capture is %s long",
				  duration(request->from_ns).text, duration(length_ns).text);
	summary->whole.start_ns = request->from_ns;
	summary->whole.end_ns = request->to_ns ? MIN(request->to_ns, length_ns) : length_ns;
	summary->interval_ns = MIN(longest_interval_ns(summary->capture), (uint64_t)INT64_MAX);
	summary->asked_ns = request->every_ns ?: DEFAULT_WINDOW_NS;
	summary->window_ns = window_length_for(request->every_ns, summary->interval_ns);
	if (window_length_ns(&summary->whole) / MIN(summary->asked_ns, DEFAULT_WINDOW_NS) >
	    MAX_WINDOWS)
		return fail_usage("that makes over %d windows; give a longer --every, or --to",
				  MAX_WINDOWS);
	return 0;
}

static size_t all_figures(const struct summary *summary)
{
	return summary->nr_figures + summary->nr_hidden;
}

static const struct figure *find_figure(const struct summary *summary, const char *name)
{
	for (size_t i = 0; i < all_figures(summary); i++) {
		if (!strcmp(summary->figures[i].name, name))
			return &summary->figures[i];
	}
	return NULL;
}

const struct definition *figure_definition(const struct summary *summary,
					   const struct figure *figure)
{
	return catalog_find_preferring(figure->name, gpu_set(summary->capture->description.gpu.id));
}

int summary_add_hidden(struct summary *summary, const struct selection *selection)
{
	for (size_t i = 0; i < selection->count; i++) {
		struct figure figure = { .name = selection->names[i] };

		if (find_figure(summary, figure.name))
			continue;
		figure.index = evaluator_add(summary->evaluator, figure.name);
		if (figure.index < 0)
			return -1;
		figure.unit = figure_definition(summary, &figure)->unit;
		summary->figures = array_grow(summary->figures, all_figures(summary),
					      sizeof(figure));
		summary->figures[all_figures(summary)] = figure;
		summary->nr_hidden++;
	}
	return 0;
}

int summary_init(struct summary *summary, struct capture *capture,
		 const struct selection *selection, const struct summary_request *request)
{
	struct span span;

	*summary = (struct summary){
		.capture = capture,
		.settings = request->settings,
		.region = request->region,
		.evaluator = evaluator_new(&capture->description, &request->settings),
	};
	window_init(&summary->whole, &capture->description);
	if (summary_add_hidden(summary, selection))
		return -1;
	summary->nr_figures = summary->nr_hidden;
	summary->nr_hidden = 0;
	if (choose_windows(summary, request))
		return -1;
	span = summary_span(summary);
	return span_measure(&span, capture, &summary->span_ns, &summary->occurrences);
}

static bool is_of_counters(const struct summary *summary, const struct figure *figure)
{
	return evaluator_is_of_counters(summary->evaluator, figure->index);
}

uint64_t summary_series_ns(const struct summary *summary)
{
	bool has_levels = false;

	for (size_t i = 0; i < summary->nr_figures; i++) {
		const enum definition_kind kind =
			catalog_find(summary->figures[i].name, NULL)->kind;

		if (is_of_counters(summary, &summary->figures[i]))
			return summary->window_ns;
		has_levels |= kind == DEFINED_CONTEXT || kind == DEFINED_FRAMES;
	}
	return has_levels ? summary->asked_ns : summary->window_ns;
}

bool summary_is_coarsened(const struct summary *summary)
{
	return window_is_too_fine(summary->asked_ns, summary->interval_ns) &&
	       summary_series_ns(summary) > summary->asked_ns;
}

/*
 * The context of the sink for windows of @length_ns. Only the figures that have this length add
 * them to their spread. If @is_shown, they are also the series, with the values of all figures.
 */
struct figure_windows {
	struct summary *summary;
	uint64_t length_ns;
	bool is_shown;
};

/* The spread of an amount is over the occurrences of its region, as the slowest token is asked for. */
static uint64_t own_window_ns(const struct summary *summary, const struct figure *figure)
{
	if (summary->region && figure_is_amount(figure))
		return WHOLE_STRETCH;
	return is_of_counters(summary, figure) ? summary->window_ns : summary->asked_ns;
}

static uint64_t end_of_stretch(void *context __maybe_unused, uint64_t start_ns __maybe_unused)
{
	return UINT64_MAX;
}

static int take_window(void *context, const struct window *window)
{
	const struct figure_windows *windows = context;
	struct summary *summary = windows->summary;
	const struct value *values = evaluator_run_with_evidence(summary->evaluator, window);
	const uint64_t awake_ns = window_awake_ns(window, &summary->capture->description);

	for (size_t i = 0; i < all_figures(summary); i++) {
		struct figure *figure = &summary->figures[i];

		figure_take(figure, summary->evaluator, values, FOR_WINDOW);
		if (own_window_ns(summary, figure) == windows->length_ns)
			figure_add_window(figure, values, awake_ns);
	}
	if (!windows->is_shown || !summary->on_window)
		return 0;
	return summary->on_window(summary->context, window);
}

/* The recorder joins a last sample of under half an interval to the one before. */
struct window_sink summary_sink(const struct summary *summary, uint64_t length_ns,
				int (*take)(void *context, const struct window *window),
				void *context)
{
	const uint64_t shortest_ns = MAX(length_ns / SLIVER_DIVISOR,
					 MIN(summary->interval_ns, length_ns) / 2);

	return (struct window_sink){ { length_ns, shortest_ns, .keeps_to_samples = true },
				     take,
				     context };
}

int summary_run(struct summary *summary, const struct window_sink *other)
{
	const uint64_t shown_ns = summary_series_ns(summary);
	struct figure_windows counters = { summary, summary->window_ns,
					   shown_ns == summary->window_ns };
	struct figure_windows levels = { summary, summary->asked_ns, !counters.is_shown };
	const struct span span = summary_span(summary);
	struct figure_windows amounts = { summary, WHOLE_STRETCH, false };
	struct window_sink sinks[4];
	size_t nr_sinks = 0;
	const struct value *values;

	if (other)
		sinks[nr_sinks++] = *other;
	sinks[nr_sinks++] = summary_sink(summary, counters.length_ns, take_window, &counters);
	if (levels.length_ns != counters.length_ns)
		sinks[nr_sinks++] = summary_sink(summary, levels.length_ns, take_window, &levels);
	if (summary->region)
		sinks[nr_sinks++] =
			(struct window_sink){ { .next = end_of_stretch }, take_window, &amounts };
	if (span_walk(summary->capture, &span, sinks, nr_sinks, &summary->whole))
		return -1;

	values = evaluator_run_with_evidence(summary->evaluator, &summary->whole);
	for (size_t i = 0; i < all_figures(summary); i++) {
		struct figure *figure = &summary->figures[i];

		figure_take(figure, summary->evaluator, values,
			    summary->region ? FOR_REGION : FOR_SPAN);
		figure_note_samples(figure, summary->evaluator, summary->asked_ns,
				    summary->interval_ns, summary_samples(summary));
	}
	return 0;
}

int summary_walk_again(const struct summary *summary, const struct window_sink *sinks,
		       size_t nr_sinks)
{
	const struct span span = summary_span(summary);

	return span_walk(summary->capture, &span, sinks, nr_sinks, NULL);
}

void summary_free(struct summary *summary)
{
	for (size_t i = 0; i < all_figures(summary); i++)
		histogram_free(&summary->figures[i].spread);
	free(summary->figures);
	window_free(&summary->whole, &summary->capture->description);
	evaluator_free(summary->evaluator);
}

struct span summary_span(const struct summary *summary)
{
	return (struct span){ summary->whole.start_ns, summary->whole.end_ns, summary->region };
}

uint64_t summary_span_ns(const struct summary *summary)
{
	return summary->span_ns;
}

struct beat_width summary_beat_width(const struct summary *summary)
{
	return description_beat_width(&summary->capture->description, summary->settings.beat_bytes);
}

uint64_t summary_samples(const struct summary *summary)
{
	return window_samples(&summary->whole, &summary->capture->description);
}

/* Each mark carries the number of marks that were lost just before it. */
uint64_t summary_lost_marks(const struct summary *summary)
{
	struct chunk_cursor cursor = capture_chunks(summary->capture);
	uint64_t lost = 0;
	struct mark mark;

	while (marks_next(&cursor, &mark) > 0) {
		const uint64_t ns = capture_relative_ns(summary->capture, mark.time_ns);

		if (ns >= summary->whole.start_ns)
			lost += MIN(mark.lost, UINT64_MAX - lost);
		if (ns > summary->whole.end_ns)
			break;
	}
	chunk_cursor_free(&cursor);
	return lost;
}

uint64_t summary_lost(const struct summary *summary)
{
	const struct description *description = &summary->capture->description;
	uint64_t lost = 0;

	for (size_t i = 0; i < description->nr_sources; i++) {
		if (source_is_hardware(&description->sources[i]))
			lost += summary->whole.tallies[i].lost;
	}
	return lost;
}

uint64_t summary_interval_ns(const struct summary *summary)
{
	const struct description *description = &summary->capture->description;
	uint64_t shortest_ns = summary_span_ns(summary);

	for (size_t i = 0; i < description->nr_sources; i++) {
		const struct tally *tally = &summary->whole.tallies[i];

		if (!source_is_hardware(&description->sources[i]))
			continue;
		if (description->sources[i].interval_ns)
			shortest_ns = MIN(shortest_ns, description->sources[i].interval_ns);
		else if (tally->samples)
			shortest_ns = MIN(shortest_ns, tally->covered_ns / tally->samples);
	}
	return shortest_ns;
}

bool figure_is_total(const struct summary *summary, const struct figure *figure)
{
	/* A total of 0 does not show by doubling, so the units that only totals have are asked first. */
	return text_in_list("B,J,frames", figure->unit) ||
	       catalog_find(figure->name, NULL)->kind == DEFINED_COUNTER ||
	       evaluator_is_total(summary->evaluator, figure->index, &summary->whole);
}

bool figure_is_mean(const struct summary *summary, const struct figure *figure)
{
	const char *formula = figure_definition(summary, figure)->formula;

	return !(formula && inputs_rank_frames(formula)) && !figure_is_total(summary, figure);
}

struct value summary_term_of_runs(const struct summary *summary, const struct term *term,
				  uint64_t runs)
{
	const struct figure *figure = find_figure(summary, term->metric);
	struct value value;

	if (!figure)
		return null_value("it was not computed");
	if (!summary->capture->whole)
		return withheld_value("the input is cut or damaged");
	value = figure_for_budget(figure, term->statistic);
	if (term->statistic == STATISTIC_WHOLE && figure_is_amount(figure))
		value.number /= (double)(summary->region ? summary->occurrences : runs);
	return value;
}

struct value summary_term(const struct summary *summary, const struct term *term)
{
	return summary_term_of_runs(summary, term, 1);
}
