// SPDX-License-Identifier: GPL-2.0
/* The report for people. It opens with the findings, and without --full it fits a screen or two. */
#include <inttypes.h>

#include "base/units.h"
#include "metrics/gpu.h"
#include "report/findings.h"
#include "report/report.h"
#include "report/runs.h"
#include "report/text/cores.h"
#include "report/text/figures.h"
#include "report/text/phases.h"
#include "report/text/print.h"
#include "report/text/provenance.h"
#include "report/text/rows.h"
#include "report/text/window.h"

static void text_begin(struct report *report)
{
	(report->full ? print_device : print_device_briefly)(report->out,
							     &report->summary.capture->description);
	if (report->series)
		print_row_heading(report);
}

static void print_span(const struct report *report)
{
	const struct summary *summary = &report->summary;
	const struct description *description = &summary->capture->description;
	uint64_t samples = summary_samples(summary);
	FILE *out = report->out;

	fputs(report->series ? "\ncapture  " : "capture  ", out);
	print_untrusted(out, 0, description->origin);
	fprintf(out, ", %s", duration(summary_span_ns(summary)).text);
	if (summary->whole.start_ns)
		fprintf(out, " from %s", duration(summary->whole.start_ns).text);
	fprintf(out, ", %" PRIu64 " sample%s", samples, samples == 1 ? "" : "s");
	if (description_interval_ns(description))
		fprintf(out, " at %s", duration(description_interval_ns(description)).text);
	if (description->idle_interval_ns)
		fprintf(out, " (%s while idle)", duration(description->idle_interval_ns).text);
	fprintf(out, ", %" PRIu64 " lost\n", summary_lost(summary));
}

static void print_region(const struct report *report)
{
	const struct summary *summary = &report->summary;

	if (!summary->region)
		return;
	fputs("region   only ", report->out);
	print_untrusted(report->out, 0, summary->region);
	if (summary->occurrences > 1)
		fprintf(report->out, ": %" PRIu64 " times, %s each", summary->occurrences,
			duration(summary->span_ns / summary->occurrences).text);
	fputc('\n', report->out);
}

static void print_launches(FILE *out, const struct timing *launches)
{
	if (!launches->repeats)
		return;
	fputs("launches ", out);
	print_untrusted(out, 0, launches->kernel);
	fputs(" on ", out);
	print_untrusted(out, 0, launches->device);
	fprintf(out, ": %s, the median of %" PRIu32 "\n",
		duration((uint64_t)launches->median_ns).text, launches->repeats);
}

static void print_dsu(const struct report *report)
{
	const struct summary *summary = &report->summary;
	struct value beats = evaluator_value(summary->evaluator, "cpu_beats_per_line",
					     &summary->whole);
	const struct beat_width width = summary_beat_width(summary);

	print_beat_width(report->out, width);
	if (!is_null(beats))
		fprintf(report->out, "; %s beats a line, where it expects %g",
			quantity(beats.number, "ratio").text,
			(double)CACHE_LINE_BYTES / width.bytes);
	fputc('\n', report->out);
}

/* What qualifies the values. */
static void print_notes(const struct report *report)
{
	const struct summary *summary = &report->summary;
	const struct description *description = &summary->capture->description;

	if (description_has_beats(description))
		print_dsu(report);
	print_gaps(report->out, description, &summary->whole);
	if (report->lost_marks)
		fprintf(report->out, "note     %" PRIu64 " marks lost\n", report->lost_marks);
	if (report->has_shared)
		fputs("note     ~: " SHARED_NOTICE "\n", report->out);
}

static bool wants_counters(const struct report *report)
{
	const struct summary *summary = &report->summary;

	for (size_t i = 0; i < summary->nr_figures; i++) {
		if (figure_definition(summary, &summary->figures[i])->kind == DEFINED_EVENT)
			return true;
	}
	return report->full || (!report->is_chosen && !figures_have_value(report));
}

static void print_values(const struct report *report)
{
	const struct description *description = &report->summary.capture->description;
	const struct window *whole = &report->summary.whole;
	const bool has_unknown_gpu = gpu_counter_source(description) >= 0 &&
				     !*gpu_set(description->gpu.id);

	if (report->runs)
		print_runs(report->out, report->runs);
	if (!report->runs || report->full)
		print_figures(report);
	print_nulls(report);
	if (has_unknown_gpu || wants_counters(report))
		print_counters(report->out, description, whole, has_unknown_gpu);
	print_instances(report->out, description, whole);
	print_cpus(report->out, description, whole);
}

/* The table of several runs has their phases too. */
static bool wants_phases(const struct report *report)
{
	return !report->summary.region &&
	       (report->full || !report->runs || report->runs->count <= 1);
}

static int text_end(struct report *report)
{
	const struct summary *summary = &report->summary;

	print_span(report);
	print_region(report);
	print_launches(report->out, &report->launches);
	if (gpu_counter_source(&summary->capture->description) >= 0 ||
	    report->diagnosis.nr_findings)
		(report->full ? print_diagnosis :
				print_diagnosis_briefly)(report->out, &report->diagnosis,
							 summary_span_ns(summary));
	print_values(report);
	if (wants_phases(report) && print_phases(report))
		return -1;
	print_marks(report);
	fputc('\n', report->out);
	print_notes(report);
	if (!report->full)
		fputs(report->diagnosis.nr_findings ?
			      "Most limits of the findings are our guesses. --full says which, and has the rest.\n" :
			      "--full has the rest.\n",
		      report->out);
	return 0;
}

const struct report_format text_format = {
	.name = "text",
	.begin = text_begin,
	.row = print_series_row,
	.end = text_end,
};
