// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/units.h"
#include "report/text/print.h"
#include "view/sweep.h"

#define COLUMNS "%10s %8s %10s  %-8s "
/* A ranking may come from a file, and hold any number. */
#define MAX_US 1e12

static double number_at(json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

static const char *text_at(json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

static struct short_text time_at(json_t *row, const char *key)
{
	double us = number_at(row, key);

	if (!json_is_number(json_object_get(row, key)) || us < 0 || us > MAX_US)
		return (struct short_text){ "-" };
	return duration((uint64_t)llround(us * NS_PER_US));
}

static void print_row(FILE *out, json_t *row, const char *name)
{
	char spread[32] = "-";

	if (json_is_number(json_object_get(row, "spread_pct")))
		snprintf(spread, sizeof(spread), "%.1f %%", number_at(row, "spread_pct"));
	fprintf(out, COLUMNS, time_at(row, "time_us").text, spread,
		time_at(row, "predicted_us").text, text_at(row, "status"));
	print_untrusted(out, 0, name);
	if (*text_at(row, "why")) {
		fputs(": ", out);
		print_untrusted(out, 0, text_at(row, "why"));
	}
	fputc('\n', out);
}

static void print_best(FILE *out, json_t *best, json_t *original)
{
	double gain_pct = 100 * (1 - number_at(best, "time_us") / number_at(original, "time_us"));

	print_untrusted(out, 0, text_at(best, "variant"));
	fprintf(out, ", which takes %.1f %% less time than the original", gain_pct);
}

void print_sweep_text(FILE *out, json_t *sweep)
{
	json_t *original = json_object_get(sweep, "original"),
	       *rows = json_object_get(sweep, "sweep");
	json_t *row;
	size_t i;

	fputs("best      ", out);
	if (*text_at(sweep, "best"))
		print_best(out, json_array_get(rows, 0), original);
	else
		fputs("the original: no variant that was tried is clearly faster with equal output",
		      out);
	fputs("\nkernel    ", out);
	print_untrusted(out, 0, text_at(original, "kernel"));
	fputs("\ndevice    ", out);
	print_untrusted(out, 0, text_at(original, "device"));
	fprintf(out, "\nvariants  %zu tried of %.0f", json_array_size(rows),
		number_at(sweep, "variants"));
	if (number_at(sweep, "ruled_out") > 0)
		fprintf(out, "; the simulator ruled out %.0f, and soctap sim says why",
			number_at(sweep, "ruled_out"));
	fprintf(out, "\n\n" COLUMNS "variant\n", "measured", "spread", "simulated", "output");
	print_row(out, original, "the original");
	json_array_foreach(rows, i, row)
		print_row(out, row, text_at(row, "variant"));
}
