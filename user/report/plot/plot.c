// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "report/plot/plot.h"

/* Windows grow longer to keep to this many, but only so far that any 10 ms holds a whole one. */
#define USUAL_WINDOWS 1000000
#define LONGEST_GRAIN_NS (5 * NS_PER_MS)
/* This is over a day of such windows. It bounds the work that a damaged time stamp can cause. */
#define MAX_WINDOWS 20000000
/* The sums may take one in this many of the values. */
#define SUMS_DIVISOR 4

_Static_assert(RESOLUTIONS <= MAX_ENVELOPES, "one pass fills them all");

/* The chart that still has room for such a line, or else a new one. */
static struct chart *chart_for(struct plot *plot, const struct placement *place, const char *unit)
{
	struct chart *chart;

	for (size_t i = 0; i < plot->nr_charts; i++) {
		chart = &plot->charts[i];
		if (chart->subject == place->subject && chart->title == place->title &&
		    !strcmp(chart->unit, unit) && chart->nr_lines < MAX_LINES)
			return chart;
	}
	plot->charts = array_grow(plot->charts, plot->nr_charts, sizeof(*chart));
	chart = &plot->charts[plot->nr_charts++];
	*chart = (struct chart){ .subject = place->subject,
				 .title = place->title,
				 .envelope = &plot->envelopes[place->resolution] };
	text_copy(chart->unit, sizeof(chart->unit), unit);
	return chart;
}

static void add_line(struct plot *plot, const struct placement *place, const char *unit,
		     const char *name, struct curve curve, double mean)
{
	struct chart *chart = chart_for(plot, place, unit);
	const size_t number = envelope_add_curve(&plot->envelopes[place->resolution], curve);

	chart->lines[chart->nr_lines++] =
		(struct line){ .name = name, .curve = number, .mean = mean };
}

/* A total is drawn as a rate. It then has a @unit other than its own, and @divisor is its time. */
static void add_metric(struct plot *plot, const struct placement *place,
		       const struct figure *figure, const char *unit, double divisor)
{
	const struct summary *summary = plot->summary;
	struct curve curve = {
		evaluator_add(plot->envelopes[place->resolution].evaluator, figure->name),
		unit != figure->unit ? PER_GPU_SECOND : PER_NOTHING,
	};

	if (!strcmp(figure->unit, "J")) {
		unit = "J/s";
		curve.per = PER_SECOND_AWAKE;
		divisor = seconds(window_awake_ns(&summary->whole, &summary->capture->description));
	}
	add_line(plot, place, unit, figure->name, curve, figure->value.number / divisor);
}

static void add_other_metric(struct plot *plot, const struct figure *figure)
{
	struct placement place = { OTHER_SUBJECT, NULL, RESOLUTION_FINE, NULL };
	const struct summary *summary = plot->summary;
	char rate[NAME_SIZE] = "";

	if (figure_definition(summary, figure)->kind == DEFINED_EVENT)
		place.subject = "Counters";
	if (!figure_is_total(summary, figure)) {
		place.resolution = resolution_of_unit(figure->unit);
		add_metric(plot, &place, figure, figure->unit, 1);
		return;
	}
	text_append(rate, sizeof(rate), "%s/s",
		    strcmp(figure->unit, "bytes") != 0 ? figure->unit : "B");
	add_metric(plot, &place, figure, rate,
		   evaluator_value(summary->evaluator, "TIME_SPAN", &summary->whole).number);
}

static void add_metrics(struct plot *plot)
{
	const struct figure *figures = plot->summary->figures;
	const struct figure *end = figures + plot->summary->nr_figures;

	for (const struct placement *place = placements; place->subject; place++) {
		for (const struct figure *figure = figures; place->title && figure < end;
		     figure++) {
			if (!is_null(figure->value) && text_in_list(place->metrics, figure->name))
				add_metric(plot, place, figure, figure->unit, 1);
		}
	}
	for (const struct figure *figure = figures; figure < end; figure++) {
		if (!is_null(figure->value) && !placement_of(figure->name))
			add_other_metric(plot, figure);
	}
}

/*
 * A window is half a sample, so that one lies wholly inside each sample, and shows its true value.
 */
static uint64_t choose_grain_ns(uint64_t span_ns, uint64_t interval_ns)
{
	const uint64_t usual_ns = MIN(round_length_ns(span_ns / USUAL_WINDOWS), LONGEST_GRAIN_NS);

	return MAX(MAX(interval_ns / 2, usual_ns), round_length_ns(span_ns / MAX_WINDOWS));
}

/* Returns how many values the sums take. */
static size_t plan_sums(struct plot *plot, const struct plot_request *request)
{
	const struct shown_marks *marks = &plot->marks;

	if (!request->zoomable || !plot->nr_charts)
		return 0;
	for (struct chart *chart = plot->charts; chart < plot->charts + plot->nr_charts; chart++) {
		for (struct line *line = chart->lines; line < chart->lines + chart->nr_lines;
		     line++)
			line->formula = formula_of_terms(&plot->sums.terms, line->name,
							 chart->envelope->curves[line->curve].per);
	}
	for (size_t i = 0; i < request->nr_linked; i++)
		sums_link(&plot->sums, request->linked[i]);
	for (size_t i = 0; i < marks->count; i++) {
		if (marks->list[i].end_ns > marks->list[i].start_ns)
			sums_link(&plot->sums, (struct stretch){ marks->list[i].start_ns,
								 marks->list[i].end_ns });
	}
	return sums_plan(&plot->sums, request->max_values / SUMS_DIVISOR);
}

/* The coarse lines are planned first, and leave to the fine ones the room that they do not need. */
static void plan_envelopes(struct plot *plot, const struct plot_request *request, size_t values)
{
	const uint64_t interval_ns = summary_interval_ns(plot->summary);
	const uint64_t grain_ns = choose_grain_ns(summary_span_ns(plot->summary), interval_ns);
	size_t lines = plot->envelopes[RESOLUTION_FINE].nr_curves +
		       plot->envelopes[RESOLUTION_COARSE].nr_curves;
	uint64_t longest_ns = 0;

	for (int resolution = RESOLUTIONS - 1; resolution >= 0; resolution--) {
		struct envelope *envelope = &plot->envelopes[resolution];
		const uint64_t least_ns = resolution == RESOLUTION_COARSE ? TREND_NS : 0;
		const struct envelope_request plan = {
			.step_ns = request->step_ns ?:
					   MAX(MAX(interval_ns, request->least_ns), least_ns),
			.grain_ns = MAX(grain_ns, least_ns),
			.max_values = MIN(values / MAX(lines, 1U), request->max_line_values),
			.zoomable = request->zoomable,
		};

		if (!envelope->nr_curves)
			continue;
		values -= MIN(envelope_plan(envelope, &plan), values);
		lines -= envelope->nr_curves;
		longest_ns = MAX(longest_ns, envelope->levels[0].step_ns);
	}
	if (request->step_ns && longest_ns > request->step_ns)
		warning("--every %s makes too many steps, so the charts have steps of %s; give --from and --to, or fewer metrics",
			duration(request->step_ns).text, duration(longest_ns).text);
}

static int fill_envelopes(struct plot *plot)
{
	const struct envelope *fine = &plot->envelopes[RESOLUTION_FINE];
	const uint64_t grain_ns =
		(fine->nr_curves ? fine : &plot->envelopes[RESOLUTION_COARSE])->grain_ns;
	struct window_sink others[MAX_OTHER_SINKS];
	size_t count = 0;

	if (summary_has_gaps(plot->summary))
		others[count++] = shown_gaps_sink(&plot->gaps, &plot->summary->capture->description,
						  grain_ns);
	if (plot->sums.nr_rows)
		others[count++] = sums_sink(&plot->sums);
	if (envelopes_fill(plot->envelopes, RESOLUTIONS, others, count))
		return -1;
	shown_gaps_finish(&plot->gaps);
	return 0;
}

int plot_read(struct plot *plot, const struct summary *summary, const struct plot_request *request)
{
	size_t taken;

	*plot = (struct plot){ .summary = summary };
	for (int resolution = 0; resolution < RESOLUTIONS; resolution++)
		envelope_init(&plot->envelopes[resolution], summary);
	sums_init(&plot->sums, summary);
	if (request->max_mark_bytes &&
	    shown_marks_read(&plot->marks, summary, request->max_mark_bytes))
		return -1;
	/* The occurrences of a region make no one stretch of time to draw. */
	if (summary_span_ns(summary) && !summary->region)
		add_metrics(plot);
	taken = plan_sums(plot, request);
	plan_envelopes(plot, request, request->max_values - MIN(taken, request->max_values));
	return plot->nr_charts ? fill_envelopes(plot) : 0;
}

void plot_free(struct plot *plot)
{
	for (int resolution = 0; resolution < RESOLUTIONS; resolution++)
		envelope_free(&plot->envelopes[resolution]);
	for (size_t i = 0; i < plot->nr_charts; i++) {
		for (size_t j = 0; j < plot->charts[i].nr_lines; j++)
			free(plot->charts[i].lines[j].formula.steps);
	}
	free(plot->charts);
	sums_free(&plot->sums);
	shown_gaps_free(&plot->gaps);
	shown_marks_free(&plot->marks);
}

size_t chart_lines_on(const struct chart *chart, size_t source)
{
	size_t count = 0;

	for (size_t i = 0; i < chart->nr_lines; i++)
		count += envelope_rests_on(chart->envelope, chart->lines[i].curve, source);
	return count;
}
