// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "report/json/value.h"
#include "report/text/print.h"
#include "view/timing.h"

static struct short_text time_text(double ns)
{
	return duration((uint64_t)llround(ns));
}

static void print_facts(FILE *out, const struct kernel_facts *facts)
{
	char text[160] = "";

	if (facts->registers)
		text_append(text, sizeof(text), ", %" PRIu64 " registers", facts->registers);
	if (facts->has_private_bytes)
		text_append(text, sizeof(text), ", %s of private memory",
			    quantity((double)facts->private_bytes, "B").text);
	if (facts->max_group)
		text_append(text, sizeof(text), ", groups of up to %" PRIu64, facts->max_group);
	if (*text)
		fprintf(out, "built     %s, as the driver says\n", text + 2);
}

static void print_results(FILE *out, const struct timing *timing)
{
	if (timing->results == RESULTS_EQUAL)
		fputs("outputs   equal the program's own\n", out);
	else if (timing->results == RESULTS_DIFFER)
		fprintf(out,
			"outputs   differ from the program's own, first in args[%" PRIu32
			"]; another device may round otherwise\n",
			timing->first_different);
}

void print_timing_text(FILE *out, const struct timing *timing)
{
	fputs("kernel    ", out);
	print_untrusted(out, 0, timing->kernel);
	fputs("\ndevice    ", out);
	print_untrusted(out, 0, timing->device);
	fputs(" (", out);
	print_untrusted(out, 0, timing->platform);
	fputs(", driver ", out);
	print_untrusted(out, 0, timing->driver);
	fputs(")\n", out);
	print_facts(out, &timing->facts.kernel);
	fprintf(out, "time      %s, the median of %" PRIu32 " after %" PRIu32 " to warm up\n",
		time_text(timing->median_ns).text, timing->repeats * timing->per_repeat,
		timing->warmup);
	if (timing->per_repeat > 1)
		fprintf(out, "regions   %" PRIu32 ", each of %" PRIu32 " launches back to back\n",
			timing->repeats, timing->per_repeat);
	fprintf(out, "range     %s to %s\n", time_text(timing->min_ns).text,
		time_text(timing->max_ns).text);
	if (!isnan(timing->spread_pct))
		fprintf(out, "spread    %.1f %% (interquartile range over the median)\n",
			timing->spread_pct);
	if (!timing->restoring)
		fputs("restored  nothing: each launch saw what the last one left\n", out);
	else if (timing->restored_bytes)
		fprintf(out, "restored  %s before each launch\n",
			quantity((double)timing->restored_bytes, "B").text);
	print_results(out, timing);
}

json_t *timing_to_json(const struct timing *timing)
{
	json_t *object = json_pack(
		"{s:o, s:o, s:o, s:o, s:f, s:f, s:f, s:o, s:I, s:I, s:I, s:o}", "kernel",
		text_to_json(timing->kernel), "device", text_to_json(timing->device), "platform",
		text_to_json(timing->platform), "driver", text_to_json(timing->driver), "time_us",
		timing->median_ns / NS_PER_US, "min_us", timing->min_ns / NS_PER_US, "max_us",
		timing->max_ns / NS_PER_US, "spread_pct",
		isnan(timing->spread_pct) ? json_null() : json_real(timing->spread_pct), "repeats",
		(json_int_t)timing->repeats, "launches_per_repeat", (json_int_t)timing->per_repeat,
		"warmup", (json_int_t)timing->warmup, "restored_bytes",
		timing->restoring ? json_integer((json_int_t)timing->restored_bytes) : json_null());

	json_object_set_new(object, "driver_facts", driver_facts_to_json(&timing->facts));
	json_object_set_new(object, "reproduces",
			    timing->results == RESULTS_UNCHECKED ?
				    json_null() :
				    json_boolean(timing->results == RESULTS_EQUAL));
	json_object_set_new(object, "first_different",
			    timing->results == RESULTS_DIFFER ?
				    json_integer(timing->first_different) :
				    json_null());
	return object;
}

void print_run_json(FILE *out, json_t *object)
{
	print_json_document(out, object, JSON_REAL_PRECISION(12));
}
