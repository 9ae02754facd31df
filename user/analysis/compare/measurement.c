// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/compare/identity.h"
#include "analysis/compare/measurement.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "metrics/catalog.h"
#include "metrics/gpu.h"
#include "metrics/regions.h"

static int take_span(struct regions *regions, const struct capture *capture,
		     const struct measurement_request *request)
{
	const uint64_t length_ns = capture->end_ns - capture->start_ns;

	if (request->to_ns && request->to_ns <= request->from_ns)
		return fail_usage("--to must be later than --from");
	if (request->from_ns >= length_ns)
		return fail("it is %s long, and has no sample in that span",
			    duration(length_ns).text);
	regions->edges = EDGES_AS_RECORDED;
	regions->count = 1;
	regions->list = xcalloc(1, sizeof(*regions->list));
	regions->list->start_ns = capture->start_ns + request->from_ns;
	regions->list->end_ns = capture->start_ns + MIN(request->to_ns ?: length_ns, length_ns);
	return 0;
}

/*
 * Uses the region that was asked for, else the kernel's, else the only one, else the whole capture.
 */
static int find_launches(struct measurement *measurement, struct regions *regions,
			 const struct capture *capture, const struct measurement_request *request)
{
	const struct launch_facts *ran = &capture->description.launch;
	const char *wanted = request->region ?: ran->per_region ? ran->kernel : request->kernel;
	char names[1024];
	int kinds;

	if (request->has_span)
		return take_span(regions, capture, request);
	if (regions_find(regions, capture, wanted))
		return -1;
	text_copy(measurement->region, sizeof(measurement->region), wanted);
	if (regions->count || ran->per_region)
		return 0;
	kinds = regions_name(capture, names, sizeof(names), measurement->region);
	if (kinds < 0)
		return -1;
	if (request->region || kinds > 1)
		return fail("it has no whole region '%s'; %s%s", wanted,
			    kinds ? "give --region one of " :
				    "soctap mark --begin and --end make one",
			    names);
	if (!kinds)
		return take_span(regions, capture, request);
	if (regions_find(regions, capture, measurement->region))
		return -1;
	if (!regions->count)
		return fail("its region '%s' never ends; give --from and --to instead",
			    measurement->region);
	return 0;
}

static double mhz_by_kbase(struct measurement *measurement)
{
	const struct value hz = evaluator_value(measurement->evaluator, "gpu_clock",
						&measurement->launches.window);

	return is_null(hz) ? 0 : round(hz.number / 1e5) / 10;
}

/* The clock's readings do not begin and end with the samples, so each region takes its share. */
static int find_mhz(struct measurement *measurement, struct capture *capture,
		    const struct regions *regions)
{
	const int source = gpu_clock_source(&capture->description);
	const struct region *next = regions->list, *end = next + regions->count;
	struct sample_cursor cursor;
	double cycles = 0, core_cycles = 0, ns = 0;
	int found = 0;

	if (source < 0)
		return 0;
	samples_open(&cursor, capture, (size_t)source);
	while (next < end && (found = samples_next(&cursor)) > 0) {
		const struct sample *sample = &cursor.sample;

		while (next < end && next->end_ns <= sample->start_ns)
			next++;
		for (const struct region *at = next;
		     sample->counts[0] && at < end && at->start_ns < sample->end_ns; at++) {
			double overlap = (double)(MIN(at->end_ns, sample->end_ns) -
						  MAX(at->start_ns, sample->start_ns));
			double share = overlap / (double)(sample->end_ns - sample->start_ns);

			cycles += share * (double)sample->counts[0];
			core_cycles += share * (double)sample->counts[cursor.codec.columns > 1];
			ns += overlap;
		}
	}
	samples_close(&cursor);
	if (core_cycles > 0) {
		measurement->mhz = round(1e4 * cycles / ns) / 10;
		measurement->core_mhz = round(1e4 * core_cycles / ns) / 10;
	}
	if (gpu_clock_is_shaders(&capture->description))
		measurement->mhz = mhz_by_kbase(measurement);
	return MIN(found, 0);
}

static int sum_regions(struct region_sum *sum, const struct regions *regions,
		       struct capture *capture)
{
	const int mali = gpu_counter_source(&capture->description);

	sum->found = regions->count;
	return regions_tally(regions, capture, (size_t)mali, &sum->window, &sum->counted);
}

static int sum_named(struct region_sum *sum, struct capture *capture, const char *text,
		     enum region_edges edges)
{
	struct regions regions;
	int err = regions_find(&regions, capture, text);

	regions.edges = edges;
	err = err ?: sum_regions(sum, &regions, capture);
	free(regions.list);
	return err;
}

static int sum_counters(struct measurement *measurement, struct capture *capture,
			const struct measurement_request *request)
{
	struct regions regions = { 0 };
	bool failed = find_launches(measurement, &regions, capture, request) ||
		      sum_regions(&measurement->launches, &regions, capture) ||
		      find_mhz(measurement, capture, &regions) ||
		      sum_named(&measurement->restores, capture, RESTORE_REGION, EDGES_OUTSIDE) ||
		      sum_named(&measurement->idle, capture, IDLE_REGION, EDGES_INSIDE);

	free(regions.list);
	if (!measurement->launches.counted ||
	    (measurement->restores.found && !measurement->restores.counted))
		measurement->no_counters = "no region was counted from its start to its end";
	return failed ? -1 : 0;
}

static int check_request(const struct description *description,
			 const struct measurement_request *request)
{
	if (request->region && request->has_span)
		return fail_usage("give --region, or --from and --to, but not both");
	if (description->launch.per_region &&
	    (request->region || request->has_span || request->launches))
		return fail_usage(
			"soctap run has marked and counted its launches; leave out --region, --from, --to and --launches");
	if (!description->launch.per_region && !counters_saw_launch(description))
		return fail(
			"it has no GPU counters and no launch's time; record with soctap run -o");
	return 0;
}

int measurement_take(struct measurement *measurement, struct capture *capture,
		     const struct measurement_request *request)
{
	const struct description *description = &capture->description;

	*measurement = (struct measurement){
		.description = description,
		.evaluator = evaluator_new(description, &(struct settings){ 0 }),
		.per_region = description->launch.per_region ?:
				      request->launches	     ?:
							       1,
	};
	window_init(&measurement->launches.window, description);
	window_init(&measurement->restores.window, description);
	window_init(&measurement->idle.window, description);
	if (check_request(description, request) ||
	    timing_of_capture(&measurement->timing, capture, &measurement->drift))
		return -1;
	if (!counters_saw_launch(description))
		measurement->no_counters = description->gpu.id ?
						   "the kernel did not run on the Mali" :
						   "the capture has no GPU counters";
	else if (sum_counters(measurement, capture, request))
		return -1;
	if (measurement->no_counters && !measurement->timing.repeats)
		return fail("it holds no whole launch: %s; record it again",
			    measurement->no_counters);
	measurement_set_clock(measurement, request->mhz);
	return 0;
}

void measurement_without_counts(struct measurement *measurement,
				const struct description *description, const char *why)
{
	*measurement = (struct measurement){ .description = description,
					     .per_region = 1,
					     .no_counters = why };
}

void measurement_use_program(struct measurement *measurement, const struct indexed_launch *launch)
{
	measurement->in_program = launch;
	measurement->timing.repeats = (uint32_t)MIN(launch->timed, UINT32_MAX);
	measurement->timing.median_ns = launch->time_us * NS_PER_US;
	measurement->drift = 1;
	if (launch->mhz > 0 && launch->core_mhz > 0) {
		measurement->mhz = launch->mhz;
		measurement->core_mhz = launch->core_mhz;
	} else if (launch->core_mhz > 0) {
		measurement_set_clock(measurement, launch->core_mhz * top_level_ratio(measurement));
	} else {
		measurement_set_clock(measurement, launch->mhz);
	}
}

void measurement_set_clock(struct measurement *measurement, double mhz)
{
	if (mhz > 0) {
		measurement->core_mhz = mhz / top_level_ratio(measurement);
		measurement->mhz = mhz;
	}
}

void measurement_free(struct measurement *measurement)
{
	window_free(&measurement->launches.window, measurement->description);
	window_free(&measurement->restores.window, measurement->description);
	window_free(&measurement->idle.window, measurement->description);
	evaluator_free(measurement->evaluator);
}

double top_level_ratio(const struct measurement *measurement)
{
	return measurement->mhz > 0 && measurement->core_mhz > 0 ?
		       measurement->mhz / measurement->core_mhz :
		       1;
}

/* Whether a table has no row for any counter that @name rests on. */
static bool is_unlisted(const struct description *description, const char *name)
{
	struct needs needs = { 0 };
	bool unlisted = needs_add(&needs, name, gpu_set(description->gpu.id)) && needs.nr_mali;

	for (size_t i = 0; i < needs.nr_mali; i++) {
		const struct counter *counter = gpu_counter(description, needs.mali[i]->config);

		unlisted &= counter && counter->unlisted;
	}
	needs_free(&needs);
	return unlisted;
}

struct value measured_in_regions(const struct measurement *measurement, const char *name)
{
	if (measurement->no_counters)
		return null_value(measurement->no_counters);
	return evaluator_value(measurement->evaluator, name, &measurement->launches.window);
}

/* Gives the mean count for one region of @sum. */
static double mean_of(const struct measurement *measurement, const struct region_sum *sum,
		      const char *name)
{
	if (!sum->counted)
		return 0;
	return evaluator_value(measurement->evaluator, name, &sum->window).number /
	       (double)sum->counted;
}

/* What the idle baseline's rate comes to in one region of @sum, for each launch. */
static double background_in(const struct measurement *measurement, const struct region_sum *sum,
			    const char *name)
{
	if (!measurement->idle.counted)
		return 0;
	return mean_of(measurement, &measurement->idle, name) /
	       mean_of(measurement, &measurement->idle, "TIME_SPAN") *
	       mean_of(measurement, sum, "TIME_SPAN") / measurement->per_region;
}

double background_count(const struct measurement *measurement, const char *name)
{
	return background_in(measurement, &measurement->launches, name);
}

/* Gives the count for one launch, less the background. */
static double own_count(const struct measurement *measurement, const struct region_sum *sum,
			const char *name)
{
	return mean_of(measurement, sum, name) / measurement->per_region -
	       background_in(measurement, sum, name);
}

/* Other work comes in bursts, so where it is the larger part the remainder is mostly chance. */
struct value measured_count(const struct measurement *measurement, const char *name)
{
	struct value all = measured_in_regions(measurement, name);
	double own;

	if (is_null(all))
		return all;
	if (is_unlisted(measurement->description, name))
		return null_value("the table has no row for it");
	own = fmax(own_count(measurement, &measurement->launches, name) -
			   own_count(measurement, &measurement->restores, name),
		   0);
	if (background_count(measurement, name) > own)
		return null_value("other work on the GPU counted more than the kernel");
	return (struct value){ own, NULL };
}
