// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "analysis/compare/identity.h"
#include "base/text.h"
#include "base/units.h"
#include "report/text/print.h"
#include "report/text/provenance.h"
#include "view/compare/comparison.h"

#define ROW_FORMAT "%-26s %11s %11s %9s%s%s\n"
#define INDENT 3

static const char *assumed_unless(bool known)
{
	return known ? "" : " (assumed)";
}

static void print_gpu(FILE *out, const struct side_by_side *sides)
{
	const struct description *description = sides->measurement->description;
	const bool has_facts = counters_saw_launch(description);
	const struct profile *gpu = sides->gpu;

	fputs("\ngpu       ", out);
	print_untrusted(out, 0, capture_gpu_name(description));
	fprintf(out, ", %u cores%s, %u KiB of L2%s, at %g MHz%s\nprofile   ", gpu->cores,
		assumed_unless(has_facts || description->launch.cores), gpu->l2_bytes / 1024,
		assumed_unless(has_facts && description->gpu.l2_slice_bytes), gpu->clock_mhz,
		assumed_unless(sides->measurement->mhz > 0));
	print_untrusted(out, 0, gpu->name);
	fputs(", checked against ", out);
	print_untrusted(out, 0, gpu->checked_against);
	fputc('\n', out);
}

static void print_regions(FILE *out, const struct measurement *measurement)
{
	const struct region_sum *launches = &measurement->launches;

	if (measurement->timing.repeats && measurement->in_program)
		fprintf(out,
			"time      the median of %" PRIu64 " of the program's %" PRIu64
			" launches, as the driver timed them\n",
			measurement->in_program->timed, measurement->in_program->count);
	else if (measurement->timing.repeats)
		fprintf(out,
			"time      the median of %" PRIu32 " launches, as the driver timed them\n",
			measurement->timing.repeats);
	if (measurement->no_counters)
		return;
	if (*measurement->region) {
		fprintf(out, "counts    the mean of %zu region%s '", launches->counted,
			launches->counted == 1 ? "" : "s");
		print_untrusted(out, 0, measurement->region);
		fputc('\'', out);
	} else {
		fprintf(out, "counts    a span of %s",
			duration((uint64_t)llround(
					 measured_in_regions(measurement, "TIME_SPAN").number *
					 NS_PER_S))
				.text);
	}
	fprintf(out, ", of %" PRIu32 " launch%s%s%s\n", measurement->per_region,
		measurement->per_region == 1 ? "" : "es",
		measurement->idle.counted ? ", less the idle baseline" : "",
		measurement->restores.counted ? ", less the restoring" : "");
	if (measurement->in_program)
		fputs("          that ran alone on a rested GPU, so its cycles need not fit the time\n",
		      out);
	if (launches->counted < launches->found)
		fprintf(out, "          %zu more had uncounted time, and are left out\n",
			launches->found - launches->counted);
}

static struct short_text value_text(const struct row *row, double value)
{
	if (isnan(value))
		return (struct short_text){ "missing" };
	if (!strcmp(row->unit, "us"))
		return duration((uint64_t)llround(value * NS_PER_US));
	return quantity(round(value), strcmp(row->unit, "bytes") != 0 ? "" : "B");
}

static void print_row(FILE *out, const struct row *row)
{
	const struct value error = row_error_pct(row);
	const bool is_arm = text_starts_with(row->name, "Mali");
	char percent[32] = "-";

	if (!is_null(error))
		snprintf(percent, sizeof(percent), "%+.*f %%", fabs(error.number) < 1000,
			 error.number);
	fprintf(out, ROW_FORMAT, row->label, value_text(row, row->predicted).text,
		value_text(row, row->measured.number).text, percent, is_arm ? "  " : "",
		is_arm ? row->name : "");
}

/* Prints each distinct reason for a missing measurement once. */
static void print_why_missing(FILE *out, const struct side_by_side *sides)
{
	for (const struct row *row = sides->rows; row < sides->rows + sides->nr_rows; row++) {
		bool is_new = is_null(row->measured);

		for (const struct row *above = sides->rows; is_new && above < row; above++)
			is_new = !is_null(above->measured) ||
				 strcmp(above->measured.why, row->measured.why) != 0;
		if (is_new) {
			fputs("missing: ", out);
			print_untrusted(out, 0, row->measured.why);
			fputc('\n', out);
		}
	}
	if (needs_own_run(sides))
		fputs(RUN_ADVICE ".\n", out);
}

static void print_suggestions(FILE *out, const struct side_by_side *sides)
{
	for (size_t i = 0; i < sides->nr_suggestions; i++) {
		const struct suggestion *suggestion = &sides->suggestions[i];
		const struct cause *cause = suggestion->cause;

		fprintf(out, "\n%zu. %s (%s)\n", i + 1, cause->title, cause->id);
		print_wrapped(out, INDENT, "evidence  ", suggestion->evidence);
		for (size_t n = 0; n < CAUSE_ADVICE && cause->advice[n]; n++)
			print_wrapped(out, INDENT, n ? "          " : "advice    ",
				      cause->advice[n]);
	}
}

static void print_notes(FILE *out, const json_t *notes)
{
	for (size_t i = 0; i < json_array_size(notes); i++) {
		fputs(i ? "  " : "\nthe simulator's notes\n  ", out);
		print_untrusted(out, 0, json_string_value(json_array_get(notes, i)) ?: "");
		fputc('\n', out);
	}
}

void print_comparison_text(FILE *out, const struct side_by_side *sides)
{
	print_if_emulated(out, sides->measurement->description);
	fputs("kernel    ", out);
	print_untrusted(out, 0,
			json_string_value(json_object_get(sides->prediction, "kernel")) ?: "");
	print_gpu(out, sides);
	print_regions(out, sides->measurement);
	fputc('\n', out);
	fprintf(out, ROW_FORMAT, "for one launch", "predicted", "measured", "error", "", "");
	for (size_t i = 0; i < sides->nr_rows; i++)
		print_row(out, &sides->rows[i]);
	print_why_missing(out, sides);
	print_suggestions(out, sides);
	print_notes(out, json_object_get(sides->prediction, "notes"));
}
