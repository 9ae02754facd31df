// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "sim/answer/answer.h"

#define LABEL "%-12s"

static const char *const explanations[][2] = {
	{ "fma", "floating-point arithmetic" },
	{ "cvt", "integer additions, comparisons and conversions" },
	{ "mul", "integer multiplication" },
	{ "sfu", "special functions; on a Mali also integer multiplication, shifts and logic" },
	{ "fp64", "double-precision arithmetic" },
	{ "control", "branches" },
	{ "load_store", "the number of accesses, and the lines or banks that each touches" },
	{ "constant", "lanes that read different addresses of a constant table" },
	{ "texture", "image reads" },
	{ "issue", "the number of instructions" },
	{ "l2_read", "reads that miss the core's own caches" },
	{ "l2_write", "writes to the L2" },
	{ "atomic", "atomics on global memory" },
	{ "dram", "the bandwidth of DRAM" },
	{ "dispatch", "starting work-groups that have little to do" },
	{ "launch", "the fixed cost of a launch" },
	{ "memory_latency", "too few warps or independent loads to hide the wait for memory" },
	{ "dependencies", "too few warps to hide chains of dependent instructions" },
	{ "barriers", "warps that wait for each other" },
};

static double number(json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

/* Safe for a terminal. */
static const char *text(json_t *object, const char *key)
{
	return text_for_terminal(json_string_value(json_object_get(object, key)) ?: "");
}

static struct short_text time_text(json_t *object, const char *key)
{
	return quantity(number(object, key) / 1e6, "s");
}

static void print_head(json_t *answer, FILE *out)
{
	json_t *profile = json_object_get(answer, "profile"),
	       *occupancy = json_object_get(answer, "occupancy"), *size;
	const char *bottleneck = text(answer, "bottleneck");
	size_t i;

	fprintf(out, LABEL "%s, in %.0f groups of ", "kernel", text(answer, "kernel"),
		number(answer, "groups"));
	json_array_foreach(json_object_get(answer, "local"), i, size)
		fprintf(out, "%s%.0f", i ? "x" : "", json_number_value(size));
	fprintf(out, "\n" LABEL "%s, %.0f cores at %g MHz\n", "gpu", text(profile, "name"),
		number(profile, "cores"), number(profile, "mhz"));
	fprintf(out, LABEL "%s, simulated (%.0f cycles), of which the launch is %s\n", "time",
		time_text(answer, "time_us").text, number(answer, "cycles"),
		time_text(answer, "launch_us").text);
	for (i = 0; i < ARRAY_SIZE(explanations); i++) {
		if (!strcmp(explanations[i][0], bottleneck))
			fprintf(out, LABEL "%s: %s\n", "bottleneck", bottleneck,
				explanations[i][1]);
	}
	fprintf(out,
		LABEL "%.0f %%, limited by %s: %.0f warps a core, %.0f registers, %.0f B local\n",
		"occupancy", number(occupancy, "pct"), text(occupancy, "limit"),
		number(occupancy, "warps"), number(occupancy, "registers"),
		number(occupancy, "local_bytes"));
}

static void print_percentages(const char *label, json_t *object, double least, FILE *out)
{
	const char *name;
	json_t *value;
	int count = 0;

	fprintf(out, LABEL, label);
	json_object_foreach(object, name, value) {
		if (json_is_number(value) && json_number_value(value) >= least)
			fprintf(out, "%s%s %.0f %%", count++ ? ", " : "", name,
				json_number_value(value));
	}
	fputs(count ? "\n" : "none\n", out);
}

static void print_lists(json_t *answer, FILE *out)
{
	json_t *counters = json_object_get(answer, "counters"), *item;
	const char *name;
	size_t i;

	json_array_foreach(json_object_get(answer, "lines"), i, item)
		fprintf(out, "%s  %5.1f %%  %s:%.0f\n", i ? "" : "\ncostliest lines\n",
			number(item, "pct"), text(item, "file"), number(item, "line"));
	if (json_is_object(counters))
		fputs("\npredicted counters\n", out);
	json_object_foreach(counters, name, item)
		fprintf(out, "  %-24s %14.0f\n", name, json_number_value(item));
	fputc('\n', out);
	json_array_foreach(json_object_get(answer, "notes"), i, item)
		fprintf(out, "%s\n", text_for_terminal(json_string_value(item)));
}

static void print_trust(json_t *profile, FILE *out)
{
	fprintf(out,
		"Of the profile's values, %.0f are published, %.0f measured and %.0f guessed.\nIt has been checked against %s.\n",
		number(profile, "published"), number(profile, "measured"),
		number(profile, "guessed"), text(profile, "checked_against"));
}

void print_answer(json_t *answer, FILE *out)
{
	json_t *bytes = json_object_get(answer, "bytes");

	print_head(answer, out);
	print_percentages("busy", json_object_get(answer, "utilisation_pct"), 0.51, out);
	print_percentages("cache hits", json_object_get(answer, "hit_pct"), 0, out);
	fprintf(out, LABEL "%s read, %s written\n", "L2",
		quantity(number(bytes, "l2_read"), "B").text,
		quantity(number(bytes, "l2_write"), "B").text);
	fprintf(out, LABEL "%s read, %s written\n", "DRAM",
		quantity(number(bytes, "dram_read"), "B").text,
		quantity(number(bytes, "dram_write"), "B").text);
	print_lists(answer, out);
	print_trust(json_object_get(answer, "profile"), out);
}

void print_sweep(json_t *sweep, FILE *out)
{
	json_t *rows = json_object_get(sweep, "sweep"), *best = json_array_get(rows, 0), *row;
	size_t i;

	fprintf(out, "%10s %8s %10s  %-15s %s\n", "simulated", "to best", "occupancy", "bottleneck",
		"variant");
	json_array_foreach(rows, i, row) {
		if (json_object_get(row, "error"))
			fprintf(out, "%10s %8s %10s  %-15s %s: %s\n", "refused", "", "", "",
				text(row, "variant"), text(row, "error"));
		else
			fprintf(out, "%10s %7.2fx %8.0f %%  %-15s %s\n",
				time_text(row, "time_us").text,
				number(row, "time_us") / number(best, "time_us"),
				number(json_object_get(row, "occupancy"), "pct"),
				text(row, "bottleneck"), text(row, "variant"));
	}
	fputc('\n', out);
	json_array_foreach(json_object_get(best, "notes"), i, row)
		fprintf(out, "%s\n", text_for_terminal(json_string_value(row)));
	print_trust(json_object_get(best, "profile"), out);
}
