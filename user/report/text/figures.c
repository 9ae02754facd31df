// SPDX-License-Identifier: GPL-2.0
#include "base/text.h"
#include "report/text/figures.h"
#include "report/text/reasons.h"
#include "report/text/window.h"

#define VALUE_WIDTH 18
/* A capture that can give no more metrics than this shows them all. */
#define FEW_FIGURES 12

#define ENERGIES "gpu_energy,cpu_energy,dram_energy,battery_energy"
#define POWERS "gpu_power,cpu_power,battery_power"
#define TRAFFIC "gpu_read_bw,gpu_write_bw,cpu_bus_bw,total_bw,dram_bw"
#define BYTES "gpu_read_bytes,total_bytes,dram_bytes"
#define FRAMES "fps,fps_1pct_low,frame_time_max,hitches"

static const char *const short_lists[] = {
	[IN_SUMMARY] = "gpu_util,overdraw,cpu_util," TRAFFIC "," FRAMES "," POWERS "," ENERGIES,
	[IN_PHASES] = "gpu_util,gpu_read_bw,fps,hitches," BYTES "," ENERGIES,
	[IN_FRAME_ROWS] =
		"frame_time,gpu_util,gpu_cycles_per_frame,gpu_bytes_per_frame,cpu_bus_bytes",
};

static bool has_sources(const struct summary *summary, const struct figure *figure)
{
	return evaluator_has_sources(summary->evaluator, figure->index);
}

static bool is_bytes(const struct figure *figure)
{
	return !strcmp(figure->unit, "B");
}

static bool has_few_figures(const struct summary *summary)
{
	size_t count = 0;

	for (size_t i = 0; i < summary->nr_figures; i++)
		count += has_sources(summary, &summary->figures[i]) &&
			 !is_bytes(&summary->figures[i]) &&
			 figure_definition(summary, &summary->figures[i])->kind != DEFINED_EVENT;
	return count <= FEW_FIGURES;
}

/* The user asks for a metric in this report, in the recording, or by giving a log of its event. */
static bool is_asked_for(const struct report *report, const struct figure *figure)
{
	const char *recorded = report->summary.capture->description.metrics;

	return report->full || report->is_chosen ||
	       (recorded && text_in_list(recorded, figure->name)) ||
	       figure_definition(&report->summary, figure)->kind == DEFINED_EVENT;
}

bool figure_matters(const struct report *report, const struct figure *figure,
		    enum figure_place place)
{
	if (is_asked_for(report, figure))
		return true;
	if (!has_sources(&report->summary, figure))
		return false;
	return text_in_list(short_lists[place], figure->name) ||
	       ((place != IN_SUMMARY || !is_bytes(figure)) && has_few_figures(&report->summary));
}

static bool is_shown(const struct report *report, const struct figure *figure)
{
	return !is_null(figure->value) && figure_matters(report, figure, IN_SUMMARY);
}

bool figures_have_value(const struct report *report)
{
	for (size_t i = 0; i < report->summary.nr_figures; i++) {
		if (is_shown(report, &report->summary.figures[i]))
			return true;
	}
	return false;
}

static void print_value(FILE *out, double value, const char *unit)
{
	fprintf(out, " %*s", VALUE_WIDTH, quantity(value, unit).text);
}

/* What hurts in a frame rate is its low. */
static void print_spread(FILE *out, const struct figure *figure)
{
	const bool is_rate_of_frames = !strcmp(figure->unit, "fps");

	if (is_null(figure_of_windows(figure, STATISTIC_P95)))
		return;
	print_value(out, histogram_percentile(&figure->spread, is_rate_of_frames ? 5 : 95),
		    figure->unit);
	print_value(out, histogram_percentile(&figure->spread, is_rate_of_frames ? 0 : 100),
		    figure->unit);
	if (is_rate_of_frames)
		fputs("  (p5 and the low)", out);
}

static void print_row(const struct report *report, const struct figure *figure, int width)
{
	const struct summary *summary = &report->summary;

	fprintf(report->out, "%-*s", width, figure->name);
	print_value(report->out, figure->value.number, figure->unit);
	if (figure_is_mean(summary, figure))
		print_spread(report->out, figure);
	else if (summary->occurrences > 1 && figure_is_total(summary, figure))
		print_value(report->out, figure->value.number / (double)summary->occurrences,
			    figure->unit);
	print_caveats(report->out, figure_definition(summary, figure), &figure->evidence);
	fputc('\n', report->out);
}

static void print_heading(const struct report *report, int width, bool of_means, bool has_spread)
{
	FILE *out = report->out;

	fprintf(out, "\n%-*s %*s", width, "metric", VALUE_WIDTH, of_means ? "mean" : "overall");
	if (of_means && has_spread)
		fprintf(out, " %*s %*s  (of %s windows)", VALUE_WIDTH, "p95", VALUE_WIDTH, "peak",
			duration(summary_series_ns(&report->summary)).text);
	else if (!of_means && report->summary.occurrences > 1)
		fprintf(out, " %*s", VALUE_WIDTH, "each time");
	fputc('\n', out);
}

static void print_table(const struct report *report, int width, bool of_means, bool has_spread)
{
	const struct summary *summary = &report->summary;
	bool is_first = true;

	for (size_t i = 0; i < summary->nr_figures; i++) {
		const struct figure *figure = &summary->figures[i];

		if (!is_shown(report, figure) || figure_is_mean(summary, figure) != of_means)
			continue;
		if (is_first)
			print_heading(report, width, of_means, has_spread);
		is_first = false;
		print_row(report, figure, width);
	}
}

void print_figures(const struct report *report)
{
	const struct summary *summary = &report->summary;
	int width = (int)strlen("metric");
	bool has_spread = false;

	for (size_t i = 0; i < summary->nr_figures; i++) {
		const struct figure *figure = &summary->figures[i];

		if (!is_shown(report, figure))
			continue;
		width = MAX(width, (int)strlen(figure->name));
		has_spread |= !is_null(figure_of_windows(figure, STATISTIC_MAX));
	}
	print_table(report, width, true, has_spread);
	print_table(report, width, false, false);
}

/* A ratio of nothing, such as the overdraw of compute work, needs no excuse unless it was asked for. */
static bool is_missed(const struct report *report, const struct figure *figure)
{
	return is_asked_for(report, figure) ||
	       (text_in_list(short_lists[IN_SUMMARY], figure->name) &&
		has_sources(&report->summary, figure) && strcmp(figure->unit, "ratio") != 0);
}

void print_nulls(const struct report *report)
{
	const struct summary *summary = &report->summary;
	const bool has_value = figures_have_value(report);
	struct reasons reasons = { 0 };

	for (size_t i = 0; i < summary->nr_figures; i++) {
		const struct figure *figure = &summary->figures[i];

		/* The table of runs says it where they were too short. */
		if (report->runs && *report->runs->phases->figures[i + 1].why)
			continue;
		if (is_null(figure->value) && (!has_value || is_missed(report, figure)))
			reasons_add(&reasons, "no value", figure->value.why, figure->name);
	}
	if (reasons.count)
		fputc('\n', report->out);
	reasons_print(report->out, &reasons);
	reasons_free(&reasons);
}
