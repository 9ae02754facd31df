// SPDX-License-Identifier: GPL-2.0
/*
 * One object. The series and the marks can be of any length, so the outer
 * braces are printed here and Jansson prints each piece inside them.
 */
#include "base/alloc.h"
#include "base/text.h"
#include "base/units.h"
#include "metrics/gpu.h"
#include "metrics/shown_counter.h"
#include "report/findings.h"
#include "report/json/budgets.h"
#include "report/json/cores.h"
#include "report/json/json.h"
#include "report/json/value.h"
#include "report/report.h"
#include "report/runs.h"

#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

static void print(const struct report *report, json_t *value)
{
	json_dumpf(allocated(value), report->out, DUMP_FLAGS);
	json_decref(value);
}

static void print_member(const struct report *report, const char *key, json_t *value)
{
	fprintf(report->out, "\"%s\": ", key);
	print(report, value);
	fputs(",\n ", report->out);
}

static void print_time(struct report *report, const char *key, uint64_t ns)
{
	fprintf(report->out, "\"%s\": ", key);
	if (report->time_base == TIME_BASE_RELATIVE)
		print(report, json_real(seconds(ns)));
	else
		fputs(report_time(report, ns).text, report->out);
	fputs(", ", report->out);
}

/* Prints the members of @object after those that are already printed, and closes the braces. */
static void print_rest(const struct report *report, json_t *object)
{
	json_dumpf(allocated(object), report->out, DUMP_FLAGS | JSON_EMBED);
	json_decref(object);
	fputc('}', report->out);
}

/* Jansson's integers stop at 2^63. */
static json_t *count_to_json(uint64_t value, unsigned int shift)
{
	if (value <= (uint64_t)INT64_MAX >> shift)
		return json_integer((json_int_t)value << shift);
	return json_real(ldexp((double)value, (int)shift));
}

json_t *metrics_to_json(const struct summary *summary, bool with_spread)
{
	json_t *metrics = json_object();

	for (size_t i = 0; i < summary->nr_figures; i++) {
		const struct figure *figure = &summary->figures[i];
		json_t *object = measured_to_json(figure->value, &figure->evidence, figure->unit);

		if (figure->is_shared || definition_is_estimate(figure_definition(summary, figure)))
			json_object_set_new(object, "estimate", json_true());
		if (with_spread) {
			json_object_set_new(
				object, "p95",
				number_to_json(figure_of_windows(figure, STATISTIC_P95).number));
			json_object_set_new(
				object, "peak",
				number_to_json(figure_of_windows(figure, STATISTIC_MAX).number));
		}
		json_object_set_new(metrics, figure->name, object);
	}
	return metrics;
}

static void set_by_name(json_t *object, const char *name, json_t *value)
{
	json_t *key = text_to_json(name);

	json_object_set_new(object, json_string_value(key), value);
	json_decref(key);
}

static json_t *counters_to_json(const struct summary *summary)
{
	struct shown_counter shown = { 0 };
	json_t *counters = json_object();

	while (next_counter(&shown, &summary->capture->description, &summary->whole))
		set_by_name(counters, shown.name,
			    tally_counted_ns(shown.tally) ?
				    count_to_json(tally_count(shown.tally, shown.counter),
						  shown.shift) :
				    json_null());
	return counters;
}

static json_t *instances_to_json(const struct summary *summary)
{
	struct shown_counter shown = { 0 };
	json_t *instances = json_object();

	while (next_counter(&shown, &summary->capture->description, &summary->whole)) {
		json_t *counts;

		if (shown.counter->instances == 1 || !tally_counted_ns(shown.tally))
			continue;
		counts = json_array();
		for (uint32_t i = 0; i < shown.counter->instances; i++)
			json_array_append_new(
				counts,
				count_to_json(shown.tally->counts[shown.counter->column + i],
					      shown.shift));
		set_by_name(instances, shown.name, counts);
	}
	add_cpu_instances(instances, &summary->capture->description, &summary->whole);
	return instances;
}

static json_t *source_to_json(const struct source *source, const struct tally *tally)
{
	return json_pack("{s:o, s:o, s:o, s:f, s:o, s:o*}", "name", text_to_json(source->name),
			 "samples", count_to_json(tally->samples, 0), "lost",
			 count_to_json(tally->lost, 0), "counted_s",
			 seconds(tally_counted_ns(tally)), "gaps_s",
			 gap_times_to_json(source, tally, false), "scaled_from",
			 source->scaled_from ? json_real(source->scaled_from) : NULL);
}

static json_t *sources_to_json(const struct summary *summary)
{
	const struct description *description = &summary->capture->description;
	json_t *sources = json_array();

	for (size_t i = 0; i < description->nr_sources; i++)
		json_array_append_new(sources, source_to_json(&description->sources[i],
							      &summary->whole.tallies[i]));
	return sources;
}

static json_t *gpu_to_json(const struct gpu_facts *gpu)
{
	const struct gpu_model *model = gpu_by_id(gpu->id);

	if (!gpu->id)
		return json_null();
	return json_pack("{s:s?, s:o, s:i, s:I, s:I, s:o}", "name", model ? model->name : NULL,
			 "id", json_sprintf("%#llx", (unsigned long long)gpu->id), "cores",
			 __builtin_popcountll(gpu->core_mask), "l2_slices",
			 (json_int_t)gpu->l2_slices, "bus_bytes", (json_int_t)gpu->bus_bytes,
			 "driver", text_to_json(gpu->driver));
}

json_t *launches_to_json(const struct timing *launches)
{
	if (!launches->repeats)
		return json_null();
	return json_pack("{s:o, s:o, s:I, s:f}", "kernel", text_to_json(launches->kernel), "device",
			 text_to_json(launches->device), "count", (json_int_t)launches->repeats,
			 "time_us", launches->median_ns / NS_PER_US);
}

static json_t *region_to_json(const struct summary *summary, const struct region_group *group)
{
	const struct value *values = evaluator_run_for(summary->evaluator, &group->sum, FOR_REGION);
	json_t *metrics = json_object();

	for (size_t i = 0; i < summary->nr_figures; i++) {
		const struct figure *figure = &summary->figures[i];

		json_object_set_new(metrics, figure->name,
				    measured_to_json(values[figure->index],
						     evaluator_evidence(summary->evaluator,
									figure->index),
						     figure->unit));
	}
	return json_pack("{s:o, s:o, s:o, s:f, s:o}", "text", text_to_json(group->text), "count",
			 count_to_json(group->count, 0), "unmatched",
			 count_to_json(group->unmatched, 0), "duration_s", seconds(group->total_ns),
			 "metrics", metrics);
}

static json_t *regions_to_json(const struct report *report)
{
	json_t *regions = json_array();

	for (size_t i = 0; i < report->regions.count; i++)
		json_array_append_new(regions,
				      region_to_json(&report->summary, &report->regions.list[i]));
	return regions;
}

static json_t *app_to_json(const struct app_facts *app)
{
	if (!*app->package)
		return json_null();
	return json_pack("{s:o, s:o?, s:o?}", "package", text_to_json(app->package), "screen_width",
			 app->screen_width ? count_to_json(app->screen_width, 0) : NULL,
			 "screen_height",
			 app->screen_height ? count_to_json(app->screen_height, 0) : NULL);
}

static void print_late_frames(struct report *report, const char *key,
			      const struct late_frames *frames)
{
	fprintf(report->out, "\"%s\": [", key);
	for (size_t i = 0; i < frames->count; i++) {
		fputs(i ? ",\n  {" : "\n  {", report->out);
		print_time(report, "start_s", frames->list[i].start_ns);
		print_time(report, "end_s", frames->list[i].end_ns);
		print_rest(report, late_frame_to_json(&frames->list[i]));
	}
	fputs("],\n ", report->out);
}

static void print_marks(struct report *report)
{
	const struct mark *mark = &report->mark;

	fputs("\"marks\": [", report->out);
	for (bool first = true; report_next_mark(report); first = false) {
		fputs(first ? "\n  {" : ",\n  {", report->out);
		print_time(report, "time_s", mark->time_ns);
		print_rest(report, json_pack("{s:s, s:o, s:o*}", "kind", mark_kind_name(mark->kind),
					     "text", text_to_json(mark->text), "lost_before",
					     mark->lost ? count_to_json(mark->lost, 0) : NULL));
	}
	fputs("]", report->out);
}

static void json_begin(struct report *report)
{
	fputs(report->series ? "{\"series\": [" : "{", report->out);
}

static void json_row(struct report *report, const struct row *row)
{
	json_t *object = json_object();

	fputs(report->nr_rows ? ",\n  {" : "\n  {", report->out);
	print_time(report, "start_s", row->start_ns);
	print_time(report, "end_s", row->end_ns);
	if (row->region)
		json_object_update_new(object, json_pack("{s:o, s:f}", "region",
							 text_to_json(row->region), "duration_s",
							 seconds(row->end_ns - row->start_ns)));
	if (row->frame)
		json_object_update_new(object, json_pack("{s:s?, s:s?, s:s?, s:o}", "late",
							 row->late, "cause", row->frame->cause,
							 "cpu_cause", row->frame->cpu_cause,
							 "rules", frame_rules_to_json(row->frame)));
	json_object_set_new(object, "metrics", metrics_to_json(&report->summary, false));
	print_rest(report, object);
}

static int json_end(struct report *report)
{
	const struct summary *summary = &report->summary;
	const struct description *description = &summary->capture->description;

	if (report_read_regions(report, false))
		return -1;
	if (report->series)
		fputs("],\n ", report->out);
	print_time(report, "start_s", summary->whole.start_ns);
	print_time(report, "end_s", summary->whole.end_ns);
	print_member(report, "time_base", json_string(time_base_name(report->time_base)));
	print_member(report, "duration_s", json_real(seconds(summary_span_ns(summary))));
	print_member(report, "region",
		     summary->region ?
			     json_pack("{s:o, s:o}", "text", text_to_json(summary->region), "count",
				       count_to_json(summary->occurrences, 0)) :
			     json_null());
	print_member(report, "samples", count_to_json(summary_samples(summary), 0));
	print_member(report, "lost", count_to_json(summary_lost(summary), 0));
	print_member(report, "lost_marks", count_to_json(report->lost_marks, 0));
	print_member(report, "window_s", json_real(seconds(summary_series_ns(summary))));
	print_member(report, "emulated", json_boolean(description->emulated));
	print_member(report, "whole", json_boolean(summary->capture->whole));
	print_member(report, "origin", text_to_json(description->origin));
	print_member(report, "device", text_to_json(description->device));
	print_member(report, "kernel", text_to_json(description->kernel));
	print_member(report, "gpu", gpu_to_json(&description->gpu));
	print_member(report, "app", app_to_json(&description->app));
	print_member(report, "launches", launches_to_json(&report->launches));
	print_member(report, "bytes_per_beat", number_to_json(summary_beat_width(summary).bytes));
	print_member(report, "bytes_per_beat_from",
		     json_string(beat_basis_name(summary_beat_width(summary).basis)));
	print_member(report, "sources", sources_to_json(summary));
	print_member(report, "counters", counters_to_json(summary));
	print_member(report, "instances", instances_to_json(summary));
	print_member(report, "cpus", cpus_to_json(description, &summary->whole));
	print_member(report, "metrics", metrics_to_json(summary, true));
	print_member(report, "findings",
		     findings_to_json(&report->diagnosis, summary_span_ns(summary)));
	if (report->runs)
		print_member(report, "runs", runs_to_json(report->runs));
	print_member(report, "not_judged", unjudged_to_json(&report->diagnosis));
	print_member(report, "budgets", budgets_to_json(report->budgets));
	print_member(report, "regions", regions_to_json(report));
	print_late_frames(report, "hitches", &report->diagnosis.hitches);
	print_late_frames(report, "pauses", &report->diagnosis.pauses);
	print_late_frames(report, "janks", &report->diagnosis.janks);
	print_marks(report);
	if (report->mark_found < 0)
		return -1;
	fputs("}\n", report->out);
	return 0;
}

const struct report_format json_format = {
	.name = "json",
	.extensions = "json",
	.begin = json_begin,
	.row = json_row,
	.end = json_end,
};
