// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/alloc.h"
#include "base/units.h"
#include "metrics/shown_counter.h"
#include "report/html/data.h"
#include "report/html/pack.h"
#include "report/html/page.h"
#include "report/json/budgets.h"
#include "report/json/json.h"
#include "report/json/value.h"
#include "report/plot/frames.h"
#include "report/report.h"

#define MARK_BYTES 1000000
/* The page gets the --time clock at this many moments, and interpolates between them. */
#define CLOCK_POINTS 1024
#define MAX_COUNTERS 1024
/* However much else the page has, its plot gets this many values. */
#define FEWEST_VALUES 200000U

static json_t *regions_to_json(const struct report *report)
{
	const struct summary *summary = &report->summary;
	json_t *regions = json_array();

	for (size_t i = 0; i < report->regions.count; i++) {
		const struct region_group *group = &report->regions.list[i];
		const struct value *values = evaluator_run_for(summary->evaluator, &group->sum,
							       FOR_REGION);
		json_t *numbers = json_array();

		for (size_t j = 0; j < summary->nr_figures; j++)
			json_array_append_new(numbers,
					      number_to_json(
						      values[summary->figures[j].index].number));
		json_array_append_new(regions,
				      json_pack("{s:o, s:f, s:f, s:f, s:o}", "text",
						shown_text_to_json(group->text), "count",
						(double)group->count, "unmatched",
						(double)group->unmatched, "duration_s",
						seconds(group->total_ns), "values", numbers));
	}
	return regions;
}

static json_t *counter_to_json(const struct shown_counter *shown)
{
	const uint64_t *counts = &shown->tally->counts[shown->counter->column];
	json_t *instances = json_array();

	for (uint32_t i = 0; i < shown->counter->instances; i++)
		json_array_append_new(instances,
				      json_real(ldexp((double)counts[i], (int)shown->shift)));
	return json_pack("{s:o, s:f, s:o}", "name", shown_text_to_json(shown->name), "counted_s",
			 seconds(tally_counted_ns(shown->tally)), "counts", instances);
}

static json_t *counters_to_json(const struct summary *summary)
{
	struct shown_counter shown = { 0 };
	json_t *counters = json_array();
	json_int_t left_out = 0;

	while (next_counter(&shown, &summary->capture->description, &summary->whole)) {
		if (json_array_size(counters) < MAX_COUNTERS)
			json_array_append_new(counters, counter_to_json(&shown));
		else
			left_out++;
	}
	return json_pack("{s:o, s:I}", "list", counters, "left_out", left_out);
}

static json_t *clock_to_json(struct report *report)
{
	const struct summary *summary = &report->summary;
	const int parts = report->time_base == TIME_BASE_RELATIVE ? 1 : CLOCK_POINTS;
	json_t *times = json_array();

	for (int i = 0; i <= parts; i++) {
		const uint64_t ns =
			summary->whole.start_ns +
			(uint64_t)((double)window_length_ns(&summary->whole) * i / parts);

		json_array_append_new(times, json_real(report_seconds(report, ns)));
	}
	return json_pack("{s:s, s:o}", "name", time_base_name(report->time_base), "times_s", times);
}

static json_t *frames_to_json(const struct shown_frames *frames)
{
	json_t *bars = json_array();

	for (size_t i = 0; i < frames->nr_bars; i++) {
		const struct frame_bar *bar = &frames->bars[i];

		json_array_append_new(bars, json_pack("{s:f, s:f, s:f, s:f, s:f, s:f}", "length_s",
						      seconds(bar->length_ns), "width_s",
						      seconds(bar->width_ns), "count",
						      (double)bar->count, "late", (double)bar->late,
						      "start_s", seconds(bar->longest.start_ns),
						      "end_s", seconds(bar->longest.end_ns)));
	}
	return json_pack("{s:o, s:f, s:o}", "list", pack_stretches(frames->list, frames->count),
			 "left_out", (double)frames->left_out, "bars", bars);
}

/* Each metric also says whether it is a total, which a reader must not take for a mean. */
static json_t *page_metrics_to_json(const struct summary *summary)
{
	json_t *metrics = metrics_to_json(summary, true);

	for (size_t i = 0; i < summary->nr_figures; i++)
		json_object_set_new(json_object_get(metrics, summary->figures[i].name), "is_total",
				    json_boolean(figure_is_total(summary, &summary->figures[i])));
	return metrics;
}

static json_t *all_but_plot(struct report *report, const struct shown_frames *frames)
{
	const struct summary *summary = &report->summary;
	json_t *data = json_pack("{s:o, s:f, s:I}", "capture",
				 capture_to_json(summary, report->input), "window_s",
				 seconds(summary_series_ns(summary)), "regions_left_out",
				 (json_int_t)report->regions.left_out);

	json_object_set_new(data, "clock", clock_to_json(report));
	json_object_set_new(data, "launches", launches_to_json(&report->launches));
	json_object_set_new(data, "budgets", budgets_to_json(report->budgets));
	json_object_set_new(data, "frames", frames_to_json(frames));
	json_object_set_new(data, "metrics", page_metrics_to_json(summary));
	json_object_set_new(data, "glossary", glossary_to_json(summary));
	json_object_set_new(data, "regions", regions_to_json(report));
	json_object_set_new(data, "counters", counters_to_json(summary));
	add_diagnosis_data(data, &report->diagnosis, summary);
	return data;
}

/* Lists what the page links to: the findings' stretches, and the frames. The caller frees the list. */
static struct stretch *linked_stretches(const struct diagnosis *diagnosis,
					const struct shown_frames *frames, size_t *count)
{
	size_t room = frames->count;
	struct stretch *list;

	for (size_t i = 0; i < diagnosis->nr_findings; i++)
		room += diagnosis->findings[i].nr_stretches;
	list = xcalloc(room, sizeof(*list));
	for (*count = 0; *count < frames->count; ++*count)
		list[*count] = frames->list[*count];
	for (size_t i = 0; i < diagnosis->nr_findings; i++) {
		for (size_t j = 0; j < diagnosis->findings[i].nr_stretches; j++)
			list[(*count)++] = diagnosis->findings[i].stretches[j];
	}
	return list;
}

/* The plot gets the room that the rest of the page has left. It frees @data. */
static int add_plot_and_write(struct report *report, const struct shown_frames *frames,
			      json_t *data)
{
	const struct summary *summary = &report->summary;
	const size_t left = PAGE_DATA_BYTES -
			    MIN(page_data_bytes(data) + MARK_BYTES, PAGE_DATA_BYTES);
	struct plot_request request = {
		.step_ns = report->series ? summary_series_ns(summary) : 0,
		.max_values = MAX(left / BYTES_PER_VALUE, FEWEST_VALUES),
		.max_line_values = PAGE_LINE_VALUES,
		.max_mark_bytes = MARK_BYTES,
		.zoomable = true,
	};
	struct stretch *linked = linked_stretches(&report->diagnosis, frames, &request.nr_linked);
	json_t *plot;

	request.linked = linked;
	plot = plot_to_json(summary, &request);
	free(linked);
	if (!plot) {
		json_decref(data);
		return -1;
	}
	json_object_set_new(data, "plot", plot);
	page_write(report->out, PAGE_REPORT, data);
	return 0;
}

static int html_end(struct report *report)
{
	struct shown_frames frames;
	const bool failed = shown_frames_read(&frames, &report->summary) ||
			    report_read_regions(report, true) ||
			    add_plot_and_write(report, &frames, all_but_plot(report, &frames));

	shown_frames_free(&frames);
	return failed ? -1 : 0;
}

const struct report_format html_format = {
	.name = "html",
	.end = html_end,
	.extensions = "html,htm",
	.is_timeline = true,
};
