// SPDX-License-Identifier: GPL-2.0
/* The runs for programs, as JSON and CSV. text/runs.c has their tables. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "report/csv.h"
#include "report/json/value.h"
#include "report/runs.h"
#include "report/text/provenance.h"

static json_t *figure_to_json(const struct run_figure *figure, size_t nr_runs)
{
	json_t *values = json_array();

	for (size_t i = 0; i < nr_runs; i++)
		json_array_append_new(values, number_to_json(figure->values[i]));
	return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:I, s:s*, s:o}", "unit",
			 figure->unit, "mean", number_to_json(figure->mean), "stddev",
			 number_to_json(figure->deviation), "min", number_to_json(figure->least),
			 "max", number_to_json(figure->most), "baseline",
			 number_to_json(figure->baseline), "net", number_to_json(figure->net),
			 "count", (json_int_t)figure->count, "why",
			 *figure->why ? figure->why : NULL, "values", values);
}

static json_t *figures_to_json(const struct runs *runs, const struct run_phase *phase)
{
	json_t *metrics = json_object();

	for (size_t i = 0; i < runs->nr_figures; i++)
		json_object_set_new(metrics, phase->figures[i].name,
				    figure_to_json(&phase->figures[i], runs->count));
	return metrics;
}

static json_t *phase_to_json(const struct runs *runs, const struct run_phase *phase)
{
	json_t *counts = json_array();

	for (size_t i = 0; i < runs->count; i++)
		json_array_append_new(counts, number_to_json((double)phase->extents[i].count));
	return json_pack("{s:o, s:o, s:o}", "text", text_to_json(phase->name.text), "counts",
			 counts, "metrics", figures_to_json(runs, phase));
}

json_t *runs_to_json(const struct runs *runs)
{
	json_t *regions = json_array();

	for (size_t i = 1; i < runs->nr_phases; i++)
		json_array_append_new(regions, phase_to_json(runs, &runs->phases[i]));
	return json_pack("{s:I, s:o, s:b, s:o, s:o}", "count", (json_int_t)runs->count,
			 "baseline_s",
			 number_to_json(runs->baseline_ns ? seconds(runs->baseline_ns) : NAN),
			 "baseline_busy", runs->baseline_was_busy, "metrics",
			 figures_to_json(runs, runs->phases), "regions", regions);
}

static void print_field(FILE *out, double value)
{
	fputc(',', out);
	if (!isnan(value))
		fprintf(out, "%.15g", value);
}

static void print_csv_row(struct report *report, const struct run_phase *phase, size_t run)
{
	const struct run_extent *extent = &phase->extents[run];
	char *name = text_for_terminal(phase->name.text);

	fputs(report_time(report, extent->start_ns).text, report->out);
	fprintf(report->out, ",%s", report_time(report, extent->end_ns).text);
	csv_print_heading(report->out, name);
	free(name);
	print_field(report->out, phase->figures->values[run]);
	fprintf(report->out, ",%zu,%" PRIu64, run + 1, extent->count);
	for (size_t i = 1; i < report->runs->nr_figures; i++)
		print_field(report->out, phase->figures[i].values[run]);
	fputc('\n', report->out);
}

/* CSV has no place to say it. */
static void warn_of_short_runs(const struct runs *runs, const struct run_phase *phase)
{
	for (size_t i = 0; i < runs->nr_figures; i++) {
		char *name;

		if (!*phase->figures[i].why)
			continue;
		name = text_for_terminal(phase->name.text);
		warning("some metrics of '%s', such as %s, have no value for each run: %s", name,
			phase->figures[i].name, phase->figures[i].why);
		free(name);
		return;
	}
}

static int print_csv(struct report *report)
{
	const struct runs *runs = report->runs;

	notice_if_emulated(&report->summary.capture->description);
	fputs("start_s,end_s,region,duration_s,run,count", report->out);
	for (size_t i = 1; i < runs->nr_figures; i++)
		csv_print_heading(report->out, runs->phases->figures[i].name);
	fputc('\n', report->out);
	for (size_t run = 0; run < runs->count; run++) {
		for (size_t i = 0; i < runs->nr_phases; i++) {
			if (runs->phases[i].extents[run].count)
				print_csv_row(report, &runs->phases[i], run);
		}
	}
	for (size_t i = 0; i < runs->nr_phases; i++)
		warn_of_short_runs(runs, &runs->phases[i]);
	return 0;
}

const struct report_format runs_csv_format = {
	.name = "csv",
	.end = print_csv,
	.warns_of_gaps = true,
};
