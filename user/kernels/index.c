// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "analysis/compare/launch_index.h"
#include "analysis/timing.h"
#include "base/alloc.h"
#include "base/text.h"
#include "kernels/index.h"
#include "kernels/json_lines.h"
#include "source/host.h"

/* json_real() gives NULL for a NaN, which stands for null here. */
static json_t *microseconds(double ns)
{
	return json_real(ns / NS_PER_US);
}

/*
 * The launch that was saved ran alone, after a pause and with other contents in the caches. So it
 * gives the median only if no other was timed. It is part of the total, as it took that long.
 */
static json_t *times_of(const struct tally *tally)
{
	const uint64_t has_first = tally->first_ns > 0, timed = tally->timed;
	const double first_ns = has_first ? (double)(tally->first_ns - 1) : 0;
	struct timing timing = { .median_ns = has_first ? first_ns : NAN, .spread_pct = NAN };
	double mean_ns = timing.median_ns;
	uint64_t ns[TIME_SAMPLES];

	timing.min_ns = mean_ns;
	timing.max_ns = mean_ns;
	if (timed && tally->weight) {
		for (size_t i = 0; i < MIN(timed, ARRAY_SIZE(ns)); i++)
			ns[i] = tally->samples[i];
		timing_summarise(&timing, ns, (uint32_t)MIN(timed, ARRAY_SIZE(ns)));
		timing.min_ns = fmin(timing.min_ns, (double)tally->min_ns);
		timing.max_ns = fmax(timing.max_ns, (double)tally->max_ns);
		mean_ns = (double)tally->weighted_ns / (double)tally->weight;
	}
	return json_pack("{s:I, s:I, s:o?, s:o?, s:o?, s:o?, s:o?}", "count",
			 (json_int_t)tally->count, "timed",
			 (json_int_t)timed + (json_int_t)has_first, "total_us",
			 microseconds(first_ns + (double)(tally->count - has_first) * mean_ns),
			 "time_us", microseconds(timing.median_ns), "min_us",
			 microseconds(timing.min_ns), "max_us", microseconds(timing.max_ns),
			 "spread_pct", json_real(timed > 1 ? timing.spread_pct : NAN));
}

static json_t *mean_mhz(const struct collected_launch *launch, enum clock_domain domain)
{
	if (!launch->clocked)
		return json_null();
	return json_real(round(launch->hz[domain] / (double)launch->clocked / 1e5) / 10);
}

static json_t *why_no_manifest(const struct tally *tally, const struct collected_launch *launch)
{
	if (launch->manifest)
		return json_null();
	if (tally->kind != TALLY_LAUNCH)
		return json_sprintf(
			"these are past the limit of %d distinct launches for a kernel, or %d in all. If the program tunes its kernels, turn that off",
			MAX_DISTINCT_OF_KERNEL, MAX_DISTINCT);
	return text_to_json(launch->why				   ?:
				    obstacle_text(tally->obstacle) ?:
				    "the program ended before it was saved");
}

static json_t *launch_to_json(const struct tally *tally, const struct collected_launch *launch)
{
	char kernel[RUNNER_NAME_SIZE] = "", device[RUNNER_NAME_SIZE] = "";
	const bool is_all = tally->kind == TALLY_REST_OF_ALL;
	json_t *item;

	memcpy(kernel, tally->kernel, sizeof(kernel) - 1);
	memcpy(device, tally->device, sizeof(device) - 1);
	item = json_pack("{s:o, s:o, s:I, s:o, s:o, s:s?, s:s?, s:o, s:b}", "kernel",
			 text_to_json(is_all	     ? "(other kernels)" :
				      launch->kernel ?:
						       kernel),
			 "device", text_to_json(device), "cores", (json_int_t)tally->cores,
			 "global", sizes_to_json(&tally->range, tally->range.global), "local",
			 sizes_to_json(&tally->range, tally->range.local), "manifest",
			 launch->manifest, "capture", launch->capture, "why",
			 why_no_manifest(tally, launch), "has_source", is_all || tally->has_source);
	json_object_update_new(allocated(item), times_of(tally));
	if (launch->manifest)
		json_object_set_new(item, "launch_sum", json_integer(launch->launch_sum));
	json_object_set_new(item, "mhz", mean_mhz(launch, CLOCK_TOP_LEVEL));
	json_object_set_new(item, "core_mhz", mean_mhz(launch, CLOCK_SHADERS));
	return item;
}

json_t *index_of(const struct collection *collection, char *const *command, int exit_status)
{
	json_t *words = json_array(), *launches = json_array();
	struct description host = { 0 };

	host_describe(&host);
	for (; *command; command++)
		json_array_append_new(words, text_to_json(*command));
	for (size_t i = 0; i < collection_size(collection); i++) {
		const struct tally *tally = &collection->table->tallies[i];

		if (tally->count)
			json_array_append_new(launches,
					      launch_to_json(tally, &collection->launches[i]));
	}
	return allocated(json_pack("{s:i, s:o, s:i, s:b, s:o}", "version", LAUNCH_INDEX_VERSION,
				   "command", words, "exit_status", exit_status, "emulated",
				   host.emulated, "launches", launches));
}

int index_write(const struct collection *collection, json_t *index)
{
	return write_json_lines(&collection->folder, LAUNCH_INDEX_FILE, index, "launches");
}
