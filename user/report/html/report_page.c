// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/alloc.h"
#include "base/units.h"
#include "metrics/shown_counter.h"
#include "report/findings.h"
#include "report/html/data.h"
#include "report/html/page.h"
#include "report/json/budgets.h"
#include "report/json/json.h"
#include "report/json/value.h"
#include "report/report.h"

#define MARK_BYTES 1000000
/* The page gets the --time clock at this many moments, and interpolates between them. */
#define CLOCK_POINTS 1024
#define MAX_COUNTERS 1024
#define MAX_JANKS 2000U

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
	const int parts = report->time_base == TIME_RELATIVE ? 1 : CLOCK_POINTS;
	json_t *times = json_array();

	for (int i = 0; i <= parts; i++) {
		const uint64_t ns = summary->whole.start_ns +
				    (uint64_t)((double)summary_span_ns(summary) * i / parts);

		json_array_append_new(times, json_real(report_seconds(report, ns)));
	}
	return json_pack("{s:s, s:o}", "name", time_base_name(report->time_base), "times_s", times);
}

static int longer_first(const void *left, const void *right)
{
	const struct late_frame *a = left, *b = right;

	return (a->frame_ns < b->frame_ns) - (a->frame_ns > b->frame_ns);
}

static json_t *janks_to_json(const struct late_frames *janks)
{
	const size_t count = MIN(janks->count, MAX_JANKS);
	struct late_frame *sorted = xcalloc(janks->count, sizeof(*sorted));
	json_t *list = json_array();

	for (size_t i = 0; i < janks->count; i++)
		sorted[i] = janks->list[i];
	qsort(sorted, janks->count, sizeof(*sorted), longer_first);
	for (size_t i = 0; i < count; i++) {
		json_t *jank = late_frame_to_json(&sorted[i]);

		json_object_update_new(jank, json_pack("{s:f, s:f}", "start_s",
						       seconds(sorted[i].start_ns), "end_s",
						       seconds(sorted[i].end_ns)));
		json_array_append_new(list, jank);
	}
	free(sorted);
	return json_pack("{s:o, s:I}", "list", list, "left_out",
			 (json_int_t)(janks->count - count));
}

static int html_end(struct report *report)
{
	const struct summary *summary = &report->summary;
	const struct plot_request request = { .step_ns = report->series ?
								 summary_series_ns(summary) :
								 0,
					      .max_values = PAGE_VALUES,
					      .max_line_values = PAGE_LINE_VALUES,
					      .max_mark_bytes = MARK_BYTES,
					      .zoomable = true };
	json_t *plot = report_read_regions(report) ? NULL : plot_to_json(summary, &request);
	json_t *data;

	if (!plot)
		return -1;
	data = json_pack("{s:o, s:o, s:f, s:I}", "capture", capture_to_json(summary, report->input),
			 "plot", plot, "window_s", seconds(summary_series_ns(summary)),
			 "regions_left_out", (json_int_t)report->regions.left_out);
	json_object_set_new(data, "clock", clock_to_json(report));
	json_object_set_new(data, "launches", launches_to_json(&report->launches));
	json_object_set_new(data, "budgets", budgets_to_json(report->budgets));
	json_object_set_new(data, "findings",
			    findings_to_json(&report->diagnosis, summary_span_ns(summary)));
	json_object_set_new(data, "not_judged", unjudged_to_json(&report->diagnosis));
	json_object_set_new(data, "janks", janks_to_json(&report->diagnosis.janks));
	json_object_set_new(data, "metrics", metrics_to_json(summary, true));
	json_object_set_new(data, "glossary", glossary_to_json(summary));
	json_object_set_new(data, "regions", regions_to_json(report));
	json_object_set_new(data, "counters", counters_to_json(summary));
	page_write(report->out, PAGE_REPORT, data);
	return 0;
}

const struct report_format html_format = {
	.name = "html",
	.end = html_end,
	.extensions = "html,htm",
	.is_timeline = true,
};
