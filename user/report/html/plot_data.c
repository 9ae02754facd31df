// SPDX-License-Identifier: GPL-2.0
/* A plot as the data of a page, for scripts/series.js and scripts/sums.js. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/units.h"
#include "report/html/data.h"
#include "report/html/pack.h"
#include "report/json/value.h"

enum part {
	PART_LOW,
	PART_MEAN,
	PART_HIGH,
};

static json_t *values_to_json(const struct envelope *envelope, const struct zoom_level *level,
			      size_t curve, enum part part)
{
	float *values = xcalloc(level->count, sizeof(*values));
	json_t *text;

	for (size_t step = 0; step < level->count; step++) {
		const struct band band = envelope_band(envelope, level, step, curve);
		const float parts[] = { band.low, band.mean, band.high };

		values[step] = parts[part];
	}
	text = pack_values(values, level->count);
	free(values);
	return text;
}

/* In postfix order: a number, a term as a list of its number, or the name of an operation. */
static json_t *formula_to_json(const struct expr *formula)
{
	static const char *const names[NOT + 1] = {
		[ADD] = "+",	   [SUBTRACT] = "-",  [MULTIPLY] = "*",	   [DIVIDE] = "/",
		[MINIMUM] = "min", [MAXIMUM] = "max", [EITHER] = "either",
	};
	json_t *steps = json_array();

	for (size_t i = 0; i < formula->nr_steps; i++) {
		const struct expr_step *step = &formula->steps[i];

		if (step->operation == NUMBER)
			json_array_append_new(steps, number_to_json(step->number));
		else if (step->operation == NAME)
			json_array_append_new(steps, json_pack("[i]", step->index));
		else
			json_array_append_new(steps, json_string(names[step->operation] ?: "?"));
	}
	return steps;
}

static json_t *sums_to_json(const struct sums *sums)
{
	const size_t nr_sources = sums->terms.summary->capture->description.nr_sources;
	json_t *lengths = json_array(), *terms = json_array(), *counted = json_array();

	for (size_t i = 0; i < sums->nr_rows; i++)
		json_array_append_new(lengths, number_to_json((double)(sums->edges_ns[i + 1] -
								       sums->edges_ns[i])));
	for (size_t i = 0; i < sums->terms.count; i++)
		json_array_append_new(terms,
				      json_pack("{s:I, s:b, s:o}", "source",
						(json_int_t)sums->terms.list[i].source, "is_total",
						sums->terms.list[i].is_total, "values",
						pack_values(sums->values[i], sums->nr_rows)));
	for (size_t i = 0; sums->counted_s && i < nr_sources; i++)
		json_array_append_new(counted, sums->counted_s[i] ? pack_values(sums->counted_s[i],
										sums->nr_rows) :
								    json_null());
	return json_pack("{s:o, s:o, s:o}", "lengths_ns", lengths, "terms", terms, "counted_s",
			 counted);
}

/*
 * Only the finest zoom level, levels[0], gives its lows and highs, because the page can find those
 * of a longer step from them. It cannot do so for the mean of a ratio, so every level gives its
 * means. "sources" lists the sources in whose gaps the line has no value.
 */
static json_t *line_to_json(const struct envelope *envelope, const struct line *line)
{
	const struct description *description = &envelope->summary->capture->description;
	json_t *means = json_array(), *sources = json_array();

	for (size_t i = 0; i < envelope->nr_levels; i++)
		json_array_append_new(means, values_to_json(envelope, &envelope->levels[i],
							    line->curve, PART_MEAN));
	for (size_t i = 0; i < description->nr_sources; i++) {
		if (envelope_rests_on(envelope, line->curve, i))
			json_array_append_new(sources, json_integer((json_int_t)i));
	}
	return json_pack("{s:o, s:o?, s:o, s:o, s:o, s:o, s:o}", "name",
			 shown_text_to_json(line->name), "mean", json_real(line->mean), "sources",
			 sources, "lows",
			 values_to_json(envelope, envelope->levels, line->curve, PART_LOW), "highs",
			 values_to_json(envelope, envelope->levels, line->curve, PART_HIGH),
			 "means", means, "formula", formula_to_json(&line->formula));
}

static json_t *chart_to_json(const struct chart *chart)
{
	const struct envelope *envelope = chart->envelope;
	json_t *lines = json_array(), *steps = json_array();

	for (size_t i = 0; i < chart->nr_lines; i++)
		json_array_append_new(lines, line_to_json(envelope, &chart->lines[i]));
	for (size_t i = 0; i < envelope->nr_levels; i++)
		json_array_append_new(steps, json_real(seconds(envelope->levels[i].step_ns)));
	return json_pack("{s:s, s:s?, s:s, s:f, s:o, s:o}", "subject", chart->subject, "title",
			 chart->title, "unit", chart->unit, "grain_s", seconds(envelope->grain_ns),
			 "steps_s", steps, "lines", lines);
}

/* The reasons are few and long, so each is written once. */
static json_t *gaps_to_json(const struct shown_gaps *gaps)
{
	json_t *by_reason = json_object();

	for (size_t i = 0; i < gaps->count; i++) {
		const struct shown_gap *gap = &gaps->list[i];

		if (!json_object_get(by_reason, gap->why))
			json_object_set_new(by_reason, gap->why, json_array());
		json_array_append_new(json_object_get(by_reason, gap->why),
				      json_pack("[f, f, I, b]", seconds(gap->start_ns),
						seconds(gap->end_ns), (json_int_t)gap->source,
						gap->total));
	}
	return by_reason;
}

static json_t *marks_to_json(const struct shown_marks *marks)
{
	json_t *list = json_array();

	for (size_t i = 0; i < marks->count; i++) {
		const struct shown_mark *mark = &marks->list[i];

		json_array_append_new(list, json_pack("[f, f, s, s]", seconds(mark->start_ns),
						      seconds(mark->end_ns),
						      mark_kind_name(mark->kind), mark->text));
	}
	return list;
}

static json_t *filled_plot_to_json(const struct plot *plot)
{
	json_t *charts = json_array();

	for (size_t i = 0; i < plot->nr_charts; i++)
		json_array_append_new(charts, chart_to_json(&plot->charts[i]));
	return allocated(json_pack("{s:f, s:f, s:o, s:o, s:o, s:I, s:o, s:I, s:I}", "start_s",
				   seconds(plot->summary->whole.start_ns), "end_s",
				   seconds(plot->summary->whole.end_ns), "charts", charts, "sums",
				   sums_to_json(&plot->sums), "gaps", gaps_to_json(&plot->gaps),
				   "gaps_left_out", (json_int_t)plot->gaps.left_out, "marks",
				   marks_to_json(&plot->marks), "marks_left_out",
				   (json_int_t)plot->marks.left_out, "marks_lost",
				   (json_int_t)MIN(plot->marks.lost, (uint64_t)INT64_MAX)));
}

json_t *plot_to_json(const struct summary *summary, const struct plot_request *request)
{
	struct plot plot;
	json_t *json = plot_read(&plot, summary, request) ? NULL : filled_plot_to_json(&plot);

	plot_free(&plot);
	return json;
}
