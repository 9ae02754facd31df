// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/alloc.h"
#include "sim/map.h"
#include "sim/trace/sample.h"

/* In instructions and touches that the pipeline replays, and in values that tracing evaluates. */
#define REPLAY_BUDGET 600000
#define EVALUATION_BUDGET 2400000
#define PATIENT_EVALUATIONS (EVALUATION_BUDGET / 6)
#define MAX_EVALUATIONS 40000000
#define LEAST_PATIENCE 16
#define LEAST_EFFORT 128
#define FAIR_EFFORT 1024
#define MAX_EFFORT 65536
#define MAX_WAVES 4
#define ENOUGH_LAUNCHES 32
#define GLANCE 3
#define MAX_CENSUS 96
#define GOLDEN_RATIO 1.618033988749895
#define UNEVEN 1.25

struct sampler {
	struct sample *sample;
	const struct machine *machine;
	const struct grid *grid;
	struct tracer *tracer;
	struct trace_options options;
	struct group_trace probe; /* the group with the most work that has been seen */
	double least_work;
	struct {
		uint64_t index;
		double work;
	} census[MAX_CENSUS];
	uint64_t census_count;
	/* Of a group that is resident, which is more as long groups stay longer. */
	double resident_work;
};

static uint64_t size_of(const struct group_trace *trace)
{
	return trace->issued + trace->touch_count + 1;
}

/* A group that takes too long is tried again with less patience, which then holds for all. */
static int trace(struct sampler *at, uint64_t index, struct group_trace *group)
{
	for (;;) {
		bool last_try = at->options.patience <= LEAST_PATIENCE;
		enum trace_result result;

		at->options.max_evaluations = last_try ? MAX_EVALUATIONS : PATIENT_EVALUATIONS;
		result = trace_group(at->tracer, &at->options, index, group);
		if (result != TRACE_TOO_LONG || last_try)
			return result == TRACE_DONE ? 0 : -1;
		trace_free(group);
		at->options.patience = at->options.patience == UINT64_MAX ? 16 * LEAST_PATIENCE :
									    LEAST_PATIENCE;
	}
}

static int measure(struct sampler *at, uint64_t index, double *work)
{
	struct group_trace group;

	if (trace(at, index, &group))
		return -1;
	*work = group.work;
	at->least_work = fmin(at->least_work, group.work);
	if (at->probe.warps && group.work <= at->probe.work * 1.01) {
		trace_free(&group);
		return 0;
	}
	trace_free(&at->probe);
	at->probe = group;
	return 0;
}

/* Somewhere in the @part of @parts equal ones. */
static uint64_t stratum(const struct grid *grid, uint64_t part, uint64_t parts)
{
	double position = ((double)part + chance(part + parts)) / (double)parts;

	return parts >= grid->group_count ? part : (uint64_t)(position * (double)grid->group_count);
}

static uint64_t middle_group(const struct grid *grid)
{
	return grid->groups[0] / 2 +
	       grid->groups[0] * (grid->groups[1] / 2 + grid->groups[1] * (grid->groups[2] / 2));
}

static bool is_uneven(const struct sampler *at)
{
	return at->probe.work > UNEVEN * at->least_work;
}

static int take_census(struct sampler *at, uint64_t most)
{
	at->census_count = MIN(MIN(most, at->grid->group_count),
			       EVALUATION_BUDGET / 2 / at->probe.evaluations);
	for (uint64_t i = 0; i < at->census_count; i++) {
		at->census[i].index = stratum(at->grid, i, at->census_count);
		if (measure(at, at->census[i].index, &at->census[i].work))
			return -1;
	}
	return 0;
}

/* The first wave is dealt out blindly, and so some core gets more than its share of the work. */
static void sum_up_census(struct sampler *at)
{
	double sum = 0, squares = 0, share = (double)at->sample->share, mean, deviation;

	for (uint64_t i = 0; i < at->census_count; i++) {
		sum += at->census[i].work;
		squares += at->census[i].work * at->census[i].work;
	}
	mean = sum / (double)at->census_count;
	deviation = sqrt(fmax(squares / (double)at->census_count - mean * mean, 0));
	at->sample->mean_work = mean;
	at->resident_work = squares / sum;
	at->sample->core_work = share * mean + sqrt(log(at->machine->gpu->cores) *
						    fmin(share, at->grid->resident)) *
						       deviation * at->grid->resident /
						       fmax(share, at->grid->resident);
	at->sample->core_work = fmin(at->sample->core_work, share * at->probe.work);
}

/* Picks from the census in proportion to work. */
static uint64_t resident_group(const struct sampler *at, uint32_t launch)
{
	double left = fmod(0.5 + launch * GOLDEN_RATIO, 1) * at->sample->mean_work *
		      (double)at->census_count;
	uint64_t i = 0;

	while (i + 1 < at->census_count && (left -= at->census[i].work) > 0)
		i++;
	return at->census[i].index;
}

/* Looks at more groups only if a few differ in how much they do. */
static int survey(struct sampler *at)
{
	struct sample *sample = at->sample;
	uint64_t count = at->grid->group_count;
	double work;

	if (trace(at, 0, &sample->ends[0]) || trace(at, count - 1, &sample->ends[1]) ||
	    measure(at, middle_group(at->grid), &work))
		return -1;
	for (int i = 0; i < 2; i++) {
		at->least_work = fmin(at->least_work, sample->ends[i].work);
		if (sample->ends[i].work > UNEVEN * at->probe.work &&
		    measure(at, sample->ends[i].index, &work))
			return -1;
	}
	if (!is_uneven(at) && take_census(at, GLANCE))
		return -1;
	if (is_uneven(at) && take_census(at, MAX_CENSUS))
		return -1;
	if (is_uneven(at) && at->census_count > GLANCE)
		sum_up_census(at);
	return 0;
}

static int trace_neighbours(struct sampler *at)
{
	uint64_t stride = 1, centre = at->probe.index;
	bool cheap = at->probe.evaluations < EVALUATION_BUDGET / 40;

	for (int i = 0; i < DIMENSIONS; stride *= at->grid->groups[i++]) {
		uint64_t extent = at->grid->groups[i], position = centre / stride % extent;
		uint64_t count = MIN(extent, !cheap ? 2U : i ? 3U : MAX_NEIGHBOURS);
		uint64_t first = centre - (position - MIN(position, extent - count)) * stride;

		at->sample->neighbour_count[i] = count > 1 ? count : 0;
		for (uint32_t n = 0; n < at->sample->neighbour_count[i]; n++) {
			if (trace(at, first + n * stride, &at->sample->neighbours[i][n]))
				return -1;
		}
	}
	return 0;
}

/* Lengthens the loops' windows while @groups such groups stay within the budget. */
static int raise_effort(struct sampler *at, uint64_t most, uint64_t groups)
{
	while (at->options.effort < most && (double)at->probe.issued < at->probe.work &&
	       size_of(&at->probe) * groups * 3 / 2 <= REPLAY_BUDGET) {
		uint64_t before = at->options.effort;
		struct group_trace longer;

		at->options.effort *= size_of(&at->probe) * groups * 8 <= REPLAY_BUDGET ? 4 : 2;
		if (trace(at, at->probe.index, &longer))
			return -1;
		if (size_of(&longer) * groups > REPLAY_BUDGET * 5 / 4) {
			at->options.effort = before;
			trace_free(&longer);
			break;
		}
		trace_free(&at->probe);
		at->probe = longer;
	}
	return 0;
}

/* Whole waves, and the last one as short as it really is where that matters. */
static uint32_t count_launches(const struct sampler *at)
{
	uint64_t wave = at->grid->resident, share = at->sample->share;
	uint64_t affordable = REPLAY_BUDGET / size_of(&at->probe) / wave;
	uint64_t waves = MAX(MIN(affordable, MAX(ENOUGH_LAUNCHES / wave, MAX_WAVES)), 1U);

	if (at->resident_work > 0)
		share = MAX((uint64_t)(at->sample->core_work / at->resident_work + 0.25), 1U);
	return MIN(share, waves * wave + (share < 8 * wave ? share % wave : 0));
}

/* A wave's groups are those that the GPU would run at one time, as they share data in L1. */
static uint64_t choose_group(const struct sampler *at, uint32_t launch)
{
	const struct profile *gpu = at->machine->gpu;
	uint64_t wave = at->grid->resident, count = at->grid->group_count,
		 launches = at->sample->launches;
	uint64_t stride = gpu->neighbours_share_core ? 1 : gpu->cores,
		 waves = howmany(launches, wave);
	uint64_t room = count - MIN(count, wave * stride), middle = 2 * (launch / wave) + 1;

	/* In a single wave, the longest group sets the time. */
	if (is_uneven(at) && !launch && launches <= wave && at->sample->share <= 2 * wave)
		return at->probe.index;
	if (at->resident_work > 0)
		return resident_group(at, launch);
	if (is_uneven(at) || (launches == at->sample->share && stride > 1))
		return stratum(at->grid, launch, launches);
	return MIN(room / (2 * waves) * middle / wave * wave + launch % wave * stride +
			   scramble(launch + 1) % stride,
		   count - 1);
}

static int trace_launches(struct sampler *at)
{
	struct sample *sample = at->sample;
	uint64_t evaluations = 0, size = 0;
	double total = 0;

	sample->groups = xcalloc(sample->launches, sizeof(*sample->groups));
	while (sample->traced < sample->launches && evaluations < EVALUATION_BUDGET &&
	       size < 4 * (uint64_t)REPLAY_BUDGET) {
		struct group_trace *group = &sample->groups[sample->traced];

		if (trace(at, choose_group(at, sample->traced++), group))
			return -1;
		evaluations += group->evaluations;
		size += size_of(group);
	}
	for (uint32_t i = 0; i < sample->launches; i++)
		total += launched(sample, i)->work;
	if (sample->mean_work == 0) {
		sample->mean_work = total / sample->launches;
		sample->core_work = sample->mean_work * (double)sample->share;
	}
	return 0;
}

int take_sample(struct sample *sample, const struct machine *machine, const struct grid *grid,
		bool ignore_bounds)
{
	struct sampler at = {
		.sample = sample,
		.machine = machine,
		.grid = grid,
		.tracer = tracer_new(machine, grid),
		.options = { .effort = LEAST_EFFORT,
			     .patience = UINT64_MAX,
			     .ignore_bounds = ignore_bounds },
		.least_work = INFINITY,
	};

	*sample = (struct sample){ .share = howmany(grid->group_count, machine->gpu->cores) };
	if (survey(&at) || trace_neighbours(&at) || raise_effort(&at, FAIR_EFFORT, grid->resident))
		return -1;
	sample->launches = count_launches(&at);
	if (raise_effort(&at, MAX_EFFORT, sample->launches) || trace_launches(&at))
		return -1;
	sample->approximated = tracer_approximated(at.tracer);
	return 0;
}
