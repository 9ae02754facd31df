// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "base/units.h"
#include "sim/answer/text.h"
#include "workload/ranking.h"

#define LABEL "%-12s"
#define MAX_PLAIN_US 1e12
/* Less would be printed as 0 %. */
#define LEAST_BUSY_PCT 0.51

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
	{ "l2", "the bandwidth of the L2, which all cores share" },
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

/* Returns the string at @key, made safe to print on a terminal. */
static const char *text(json_t *object, const char *key)
{
	return text_for_terminal(json_string_value(json_object_get(object, key)) ?: "");
}

/* An absurd launch can take more nanoseconds than an integer holds. */
static struct short_text us_text(double us)
{
	struct short_text result;

	if (us < MAX_PLAIN_US)
		return duration((uint64_t)llround(us * NS_PER_US));
	snprintf(result.text, sizeof(result.text), "%.3g s", us / 1e6);
	return result;
}

static struct short_text time_text(json_t *object, const char *key)
{
	return us_text(number(object, key));
}

static void print_range(json_t *answer, FILE *out)
{
	json_t *range = json_object_get(answer, "time_range_us");
	json_t *widest = json_array_get(json_object_get(answer, "uncertainty"), 0);

	fprintf(out, LABEL "%s to %s, most of all from %s\n", "range",
		us_text(json_number_value(json_array_get(range, 0))).text,
		us_text(json_number_value(json_array_get(range, 1))).text, text(widest, "cause"));
	fprintf(out, LABEL "%s\n", "", text(widest, "advice"));
}

/* Returns the number at @key with its noun, as in "1 core" or "2 cores". */
static struct short_text counted(json_t *object, const char *key, const char *noun)
{
	double count = number(object, key);
	struct short_text result;

	snprintf(result.text, sizeof(result.text), "%.15g %s%s", count, noun,
		 count == 1 ? "" : "s");
	return result;
}

static const char *registers_origin(json_t *occupancy)
{
	const char *origin = text(occupancy, "registers_from");

	if (!strcmp(origin, "driver"))
		return "from the driver";
	return !strcmp(origin, "option") ? "given" : "estimated";
}

static void print_head(json_t *answer, FILE *out)
{
	json_t *profile = json_object_get(answer, "profile"),
	       *occupancy = json_object_get(answer, "occupancy"), *size;
	const char *bottleneck = text(answer, "bottleneck");
	size_t i;

	fprintf(out, LABEL "%s, in %s of ", "kernel", text(answer, "kernel"),
		counted(answer, "groups", "group").text);
	json_array_foreach(json_object_get(answer, "local"), i, size)
		fprintf(out, "%s%.0f", i ? "x" : "", json_number_value(size));
	fprintf(out, "\n" LABEL "%s, %s at %g MHz\n", "gpu", text(profile, "name"),
		counted(profile, "cores", "core").text, number(profile, "mhz"));
	fprintf(out, LABEL "%s, simulated (%s), of which the launch is %s\n", "time",
		time_text(answer, "time_us").text, counted(answer, "cycles", "cycle").text,
		time_text(answer, "launch_us").text);
	print_range(answer, out);
	for (i = 0; i < ARRAY_SIZE(explanations); i++) {
		if (!strcmp(explanations[i][0], bottleneck))
			fprintf(out, LABEL "%s: %s\n", "bottleneck", bottleneck,
				explanations[i][1]);
	}
	fprintf(out, LABEL "%.0f %%, limited by %s: %s a core, %s (%s), %s of local memory\n",
		"occupancy", number(occupancy, "pct"), text(occupancy, "limit"),
		counted(occupancy, "warps", "warp").text,
		counted(occupancy, "registers", "register").text, registers_origin(occupancy),
		quantity(number(occupancy, "local_bytes"), "B").text);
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

static char *loc_text(json_t *line)
{
	return xasprintf("%s:%.0f", text(line, "file"), number(line, "line"));
}

static void print_lines(json_t *lines, FILE *out)
{
	size_t i, width = 0;
	json_t *line;

	json_array_foreach(lines, i, line)
		width = MAX(width, strlen(loc_text(line)));
	json_array_foreach(lines, i, line) {
		const char *source = text(line, "text");

		fprintf(out, "%s  %5.1f %%  %-*s%s\n", i ? "" : "\ncostliest lines\n",
			number(line, "pct"), *source ? (int)width + 2 : 0, loc_text(line), source);
	}
}

static void print_counters(json_t *counters, json_t *hardware_names, FILE *out)
{
	const char *name;
	json_t *count;

	if (json_is_object(counters))
		fputs("\npredicted counters\n", out);
	json_object_foreach(counters, name, count)
		fprintf(out, "  %-25s %-23s %14.15g\n", name, text(hardware_names, name),
			json_number_value(count));
}

static void print_trust(json_t *answer, FILE *out)
{
	json_t *profile = json_object_get(answer, "profile"), *note;
	size_t i;

	fputc('\n', out);
	json_array_foreach(json_object_get(answer, "notes"), i, note)
		fprintf(out, "%s\n", text_for_terminal(json_string_value(note)));
	fprintf(out,
		"Of the profile's values, %.0f are published, %.0f measured and %.0f guessed.\nIt has been checked against %s.\n",
		number(profile, "published"), number(profile, "measured"),
		number(profile, "guessed"), text(profile, "checked_against"));
}

void print_answer(json_t *answer, FILE *out)
{
	json_t *bytes = json_object_get(answer, "bytes");

	print_head(answer, out);
	print_percentages("busy", json_object_get(answer, "utilisation_pct"), LEAST_BUSY_PCT, out);
	print_percentages("cache hits", json_object_get(answer, "hit_pct"), 0, out);
	fprintf(out, LABEL "%s read, %s written\n", "L2",
		quantity(number(bytes, "l2_read"), "B").text,
		quantity(number(bytes, "l2_write"), "B").text);
	fprintf(out, LABEL "%s read, %s written\n", "DRAM",
		quantity(number(bytes, "dram_read"), "B").text,
		quantity(number(bytes, "dram_write"), "B").text);
	print_lines(json_object_get(answer, "lines"), out);
	print_counters(json_object_get(answer, "counters"),
		       json_object_get(answer, "hardware_names"), out);
	print_trust(answer, out);
}

static void print_variant(json_t *row, json_t *best, FILE *out)
{
	char ratio[32] = "";

	if (json_object_get(row, "error")) {
		fprintf(out, "%10s %8s %10s  %-15s %s: %s\n", "refused", "", "", "",
			text(row, "variant"), text(row, "error"));
		return;
	}
	if (ranking_can_win(row))
		text_append(ratio, sizeof(ratio), "%.2fx",
			    number(row, "time_us") / number(best, "time_us"));
	fprintf(out, "%10s %8s %8.0f %%  %-15s %s", time_text(row, "time_us").text,
		*ratio ? ratio : "-", number(json_object_get(row, "occupancy"), "pct"),
		text(row, "bottleneck"), text(row, "variant"));
	if (*text(row, "other_work"))
		fprintf(out, ": other work: %s", text(row, "other_work"));
	else if (*text(row, "may_not_start"))
		fprintf(out, ": may not start: %s", text(row, "may_not_start"));
	fputc('\n', out);
}

void print_sweep(json_t *sweep, FILE *out)
{
	json_t *rows = json_object_get(sweep, "sweep"), *best = json_array_get(rows, 0), *row;
	json_t *original = json_object_get(sweep, "original");
	size_t i;

	if (!ranking_can_win(best))
		fputs("No variant can be recommended.\n", out);
	fprintf(out, "%10s %8s %10s  %-15s %s\n", "simulated", "to best", "occupancy", "bottleneck",
		"variant");
	json_array_foreach(rows, i, row)
		print_variant(row, best, out);
	if (!json_object_get(original, "error"))
		fprintf(out, "\nThe original takes %s.\n", time_text(original, "time_us").text);
	if (!strcmp(text(json_object_get(best, "occupancy"), "registers_from"), "driver"))
		fputs("The registers are from the driver.\n", out);
	print_trust(best, out);
}
