// SPDX-License-Identifier: GPL-2.0
/*
 * Draws the sample. Its size is what the pipeline can afford to replay, and that is spent first on
 * a fair window of each loop, then on more waves, and last on longer windows. If the groups do
 * unequal work, they are drawn from the strata that strata.c has found.
 */
#include <math.h>

#include "base/alloc.h"
#include "sim/random.h"
#include "sim/trace/sampler.h"

/* About how many instructions and touches the pipeline is given to replay. */
#define REPLAY_BUDGET 600000
#define MIN_LOOP_BUDGET 128
#define FAIR_LOOP_BUDGET 1024
#define MAX_LOOP_BUDGET 65536
#define MAX_WAVES 4
#define ENOUGH_DISPATCHES 32
/* The values that may be evaluated to make a history. */
#define HISTORY_BUDGET 6000000
#define GOLDEN_RATIO 1.618033988749895

static uint64_t size_of(const struct group_trace *trace)
{
	return trace->issued + trace->touch_count + 1;
}

/* Picks a heavy group in proportion to its work. */
static uint64_t resident_group(const struct stratum *heavy, uint32_t dispatch)
{
	double left = fmod(0.5 + dispatch * GOLDEN_RATIO, 1) * heavy->mean_work;
	const struct measured_group *entry = heavy->entries;

	for (; entry + 1 < heavy->entries + heavy->count; entry++) {
		left -= entry->fraction * entry->work;
		if (left <= 0)
			break;
	}
	return entry->index;
}

static int trace_neighbours(struct group_sampler *ctx, struct group_sample *sample)
{
	uint64_t stride = 1, centre = ctx->heaviest.index;
	bool cheap = ctx->heaviest.evaluations < EVALUATION_BUDGET / 40;

	for (int i = 0; i < DIMENSIONS; stride *= ctx->grid->groups[i++]) {
		uint64_t extent = ctx->grid->groups[i], position = centre / stride % extent;
		uint64_t count = MIN(extent, !cheap ? 2U : i ? 3U : MAX_NEIGHBOURS);
		uint64_t first = centre - (position - MIN(position, extent - count)) * stride;

		sample->neighbour_count[i] = count > 1 ? count : 0;
		for (uint32_t n = 0; n < sample->neighbour_count[i]; n++) {
			if (trace_limited(ctx, first + n * stride, &sample->neighbours[i][n]))
				return -1;
		}
	}
	return 0;
}

/* Lengthens the loops' windows while @groups such groups stay within the budget. */
static int grow_windows(struct group_sampler *ctx, uint64_t most, uint64_t groups)
{
	struct group_trace *heaviest = &ctx->heaviest, longer;

	while (ctx->options.loop_budget < most && (double)heaviest->issued < heaviest->work &&
	       size_of(heaviest) * groups * 3 / 2 <= REPLAY_BUDGET) {
		uint64_t before = ctx->options.loop_budget;

		ctx->options.loop_budget *= size_of(heaviest) * groups * 8 <= REPLAY_BUDGET ? 4 : 2;
		if (trace_limited(ctx, heaviest->index, &longer))
			return -1;
		if (size_of(&longer) * groups > REPLAY_BUDGET * 5 / 4) {
			ctx->options.loop_budget = before;
			trace_free(&longer);
			break;
		}
		trace_free(heaviest);
		*heaviest = longer;
	}
	return 0;
}

static uint32_t count_waves(const struct group_sampler *ctx)
{
	uint64_t wave = ctx->grid->resident,
		 affordable = REPLAY_BUDGET / size_of(&ctx->heaviest) / wave;

	return MAX(MIN(affordable, MAX(ENOUGH_DISPATCHES / wave, MAX_WAVES)), 1U);
}

/* The sample is whole waves. If the core runs only a few, the last is as short as it really is. */
static uint32_t count_dispatches(const struct group_sampler *ctx, const struct group_sample *sample)
{
	uint64_t wave = ctx->grid->resident, all = sample->per_core;

	if (ctx->resident_work > 0)
		all = MAX((uint64_t)(sample->core_work / ctx->resident_work + 0.25), 1U);
	return MIN(all, count_waves(ctx) * wave + (all < 8 * wave ? all % wave : 0));
}

/* A wave gets groups that the GPU would run on one core together, since they share its L1. */
static uint64_t choose_group(const struct group_sampler *ctx, const struct group_sample *sample,
			     uint32_t dispatch)
{
	const struct profile *gpu = ctx->machine->gpu;
	uint64_t wave = ctx->grid->resident, count = ctx->grid->group_count,
		 dispatches = sample->dispatches;
	uint64_t stride = gpu->neighbours_share_core ? 1 : gpu->cores,
		 waves = howmany(dispatches, wave);
	uint64_t room = count - MIN(count, wave * stride), middle = 2 * (dispatch / wave) + 1;

	/* In a single wave, the longest group sets the time. */
	if (ctx->uneven && !dispatch && dispatches <= wave && sample->per_core <= 2 * wave)
		return ctx->heaviest.index;
	if (ctx->heavy.count >= dispatches)
		return resident_group(&ctx->heavy, dispatch);
	if (ctx->heavy.count)
		return ctx->heavy.entries[dispatch].index;
	if (ctx->uneven || (dispatches == sample->per_core && stride > 1))
		return group_in_part(ctx->grid, dispatch, dispatches);
	/*
	 * The waves start at evenly spaced places in the grid, and a wave's groups are about
	 * @stride apart.
	 */
	return MIN(room / (2 * waves) * middle / wave * wave + dispatch % wave * stride +
			   hash64(dispatch + 1) % stride,
		   count - 1);
}

/* Light groups are drawn evenly from their stratum, whatever their work. */
static uint64_t choose_light_group(const struct group_sampler *ctx,
				   const struct group_sample *sample, uint32_t dispatch)
{
	uint32_t count = ctx->light.count, drawn = MIN(count, sample->dispatches);

	return ctx->light.entries[(2 * dispatch + 1) * count / (2 * drawn)].index;
}

/* It traces no more groups than @stratum has, since one drawn twice would find its data in L1. */
static int trace_dispatches(struct group_sampler *ctx, struct group_sample *sample,
			    const struct stratum *stratum)
{
	uint32_t most = MIN(sample->dispatches, stratum->count ?: UINT32_MAX);
	uint64_t evaluations = 0, size = 0;

	sample->groups = xcalloc(most, sizeof(*sample->groups));
	while (sample->traced < most && evaluations < EVALUATION_BUDGET &&
	       size < 4 * (uint64_t)REPLAY_BUDGET) {
		struct group_trace *group = &sample->groups[sample->traced];
		uint64_t index = stratum == &ctx->light ?
					 choose_light_group(ctx, sample, sample->traced) :
					 choose_group(ctx, sample, sample->traced);

		if (trace_limited(ctx, index, group))
			return -1;
		sample->traced++;
		evaluations += group->evaluations;
		size += size_of(group);
	}
	if (sample->mean_work == 0) {
		sample->mean_work = sample_work(sample) / sample->dispatches *
				    (stratum->count ? stratum->fraction : 1);
		sample->core_work = sample->mean_work * (double)sample->per_core;
	}
	return 0;
}

static int sample_light_groups(struct group_sampler *ctx, struct group_sample *sample)
{
	double on_core = ceil(ctx->light.fraction * (double)sample->per_core);

	sample->light = xcalloc(1, sizeof(*sample->light));
	sample->light->per_core = sample->per_core;
	sample->light->dispatches = (uint32_t)fmin(on_core, count_waves(ctx) * ctx->grid->resident);
	return trace_dispatches(ctx, sample->light, &ctx->light);
}

static double find_scatter(const struct group_sampler *ctx, const struct group_sample *sample)
{
	const struct stratum *heavy = &ctx->heavy;
	const uint32_t count = heavy->count > 1 ? heavy->count : sample->traced;
	double sum = 0, squares = 0;

	for (uint32_t i = 0; i < count; i++) {
		const double work = heavy->count > 1 ? heavy->entries[i].work :
						       sample->groups[i].work;

		sum += work;
		squares += work * work;
	}
	return sqrt(fmax(squares * count / (sum * sum) - 1, 0));
}

/*
 * Runs the groups in order, as far as the budget goes, and returns the part of the grid that is
 * left. If most would be left anyway, it stops early: a small table is full by then, and a large one
 * stays nearly empty however long it goes on.
 */
static double make_history(const struct group_sampler *ctx)
{
	struct tracer *tracer = tracer_new(ctx->machine, ctx->grid);
	const double all = (double)ctx->grid->group_count;
	const struct trace_options options = {
		.loop_budget = MIN_LOOP_BUDGET,
		.limits = { UINT64_MAX, false, EVALUATION_BUDGET / 6 },
		.ignore_bounds = true,
		.history = ctx->options.history,
		.makes_history = true,
	};
	uint64_t done = 0, spent = 0;

	while (done < ctx->grid->group_count && spent < HISTORY_BUDGET &&
	       (spent < HISTORY_BUDGET / 16 ||
		(double)spent / (double)done * all < 4 * HISTORY_BUDGET)) {
		struct group_trace group;
		const enum trace_result result = trace_group(tracer, &options, done++, &group);

		spent += result == TRACE_DONE ? group.evaluations : HISTORY_BUDGET;
		history_count_work(options.history, group.work);
		trace_free(&group);
	}
	return 1 - (double)done / all;
}

int sample_groups(struct group_sample *sample, const struct machine *machine,
		  const struct grid *grid, bool ignore_bounds)
{
	struct group_sampler ctx = {
		.machine = machine,
		.grid = grid,
		.tracer = tracer_new(machine, grid),
		.options = { .loop_budget = MIN_LOOP_BUDGET,
			     .ignore_bounds = ignore_bounds,
			     .history = history_new(machine->kernel, grid->group_count) },
	};

	*sample = (struct group_sample){ .per_core = howmany(grid->group_count,
							     machine->gpu->cores) };
	sample->has_history = ctx.options.history;
	if (sample->has_history)
		sample->history_missing = make_history(&ctx);
	if (find_strata(&ctx, sample) || trace_neighbours(&ctx, sample) ||
	    grow_windows(&ctx, FAIR_LOOP_BUDGET, grid->resident))
		return -1;
	sample->dispatches = count_dispatches(&ctx, sample);
	if (grow_windows(&ctx, MAX_LOOP_BUDGET, sample->dispatches) ||
	    trace_dispatches(&ctx, sample, &ctx.heavy) ||
	    (ctx.light.count && sample_light_groups(&ctx, sample)))
		return -1;
	sample->scatter = find_scatter(&ctx, sample);
	sample->caveats = tracer_caveats(ctx.tracer);
	return 0;
}
