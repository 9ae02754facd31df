// SPDX-License-Identifier: GPL-2.0
/*
 * Finds out how the work is spread over the grid. It traces a few groups, and stops there if they
 * do about the same. Otherwise it measures up to MAX_MEASURED from all over the grid, and sorts
 * them into a heavy and a light stratum, which are then simulated apart.
 */
#include <math.h>

#include "sim/trace/sampler.h"

/* If the first, middle and last groups are alike, this many more are traced to make sure. */
#define SPOT_CHECKS 3
/* Groups are uneven if one does this many times the work of another. */
#define UNEVEN 1.25
/* A group is light if it has less than this part of the heaviest one's work, or of its traffic. */
#define LIGHT 0.25

/* Estimates how many touches the group would have if its trace left nothing out. */
static double traffic_of(const struct group_trace *group)
{
	return group->touch_count * group->work / (double)group->issued;
}

static struct measured_group entry_for(const struct group_trace *group, double fraction)
{
	return (struct measured_group){ group->index, group->work, traffic_of(group), fraction };
}

/* Traffic counts too, because a predicated access is issued even if it moves nothing. */
static bool is_light(struct measured_group group, const struct group_trace *beside)
{
	return group.work < LIGHT * beside->work || group.traffic < LIGHT * traffic_of(beside);
}

/* Whether @group has over @factor times the work of @than, or like work and far more traffic. */
static bool does_more(const struct group_trace *group, const struct group_trace *than,
		      double factor)
{
	return group->work > factor * than->work ||
	       (factor * group->work >= than->work && is_light(entry_for(than, 0), group));
}

/* Traces group @index to fill in @entry, and updates @ctx's heaviest and uneven. */
static int measure(struct group_sampler *ctx, uint64_t index, struct measured_group *entry)
{
	struct group_trace group;

	if (trace_limited(ctx, index, &group))
		return -1;
	*entry = entry_for(&group, 0);
	if (ctx->heaviest.warps) {
		ctx->uneven |= does_more(&group, &ctx->heaviest, UNEVEN) ||
			       does_more(&ctx->heaviest, &group, UNEVEN);
		if (!does_more(&group, &ctx->heaviest, 1.01)) {
			trace_free(&group);
			return 0;
		}
	}
	trace_free(&ctx->heaviest);
	ctx->heaviest = group;
	return 0;
}

static uint64_t middle_group(const struct grid *grid)
{
	return grid->groups[0] / 2 +
	       grid->groups[0] * (grid->groups[1] / 2 + grid->groups[1] * (grid->groups[2] / 2));
}

static int measure_groups(struct group_sampler *ctx, struct stratum *measured, uint64_t most)
{
	measured->count = MIN(MIN(most, ctx->grid->group_count),
			      (ctx->uneven ? 2 * EVALUATION_BUDGET : EVALUATION_BUDGET / 2) /
				      ctx->heaviest.evaluations);
	for (uint32_t i = 0; i < measured->count; i++) {
		struct measured_group *entry = &measured->entries[i];

		if (measure(ctx, group_in_part(ctx->grid, i, measured->count), entry))
			return -1;
		entry->fraction = 1.0 / measured->count;
	}
	return 0;
}

/*
 * Returns how many groups next to the heaviest, @stride apart, are heavy too, or -1 on an error.
 * There are @room groups before the grid's edge.
 */
static int64_t heavy_beside(struct group_sampler *ctx, int64_t stride, int64_t room)
{
	int64_t heavy = 0, light = room + 1;
	uint64_t spent = 0;

	while (heavy + 1 < light && spent < EVALUATION_BUDGET / 4) {
		int64_t distance = MIN(2 * heavy + 1, (heavy + light) / 2);
		struct group_trace group;

		if (trace_limited(ctx, ctx->heaviest.index + distance * stride, &group))
			return -1;
		if (is_light(entry_for(&group, 0), &ctx->heaviest))
			light = distance;
		else
			heavy = distance;
		spent += group.evaluations;
		trace_free(&group);
	}
	return heavy;
}

/*
 * Heavy groups may be so few that none was among those measured. They are then taken to form a box
 * around the heaviest, whose edges this searches for.
 */
static int add_rare_groups(struct group_sampler *ctx, struct stratum *measured)
{
	double fraction = 1;
	int64_t stride = 1;

	for (uint32_t i = 0; i < measured->count; i++) {
		if (!is_light(measured->entries[i], &ctx->heaviest))
			return 0;
	}
	for (int i = 0; i < DIMENSIONS; i++) {
		int64_t extent = (int64_t)ctx->grid->groups[i];
		int64_t position = (int64_t)ctx->heaviest.index / stride % extent;
		int64_t before = heavy_beside(ctx, -stride, position);
		int64_t after = before < 0 ? -1 : heavy_beside(ctx, stride, extent - position - 1);

		if (after < 0)
			return -1;
		fraction *= (double)(before + 1 + after) / (double)extent;
		stride *= extent;
	}
	fraction = fmin(fraction, 2.0 / measured->count);
	for (uint32_t i = 0; i < measured->count; i++)
		measured->entries[i].fraction *= 1 - fraction;
	measured->entries[measured->count++] = entry_for(&ctx->heaviest, fraction);
	return 0;
}

/* Light groups would seldom be drawn by their work, yet may move most of the bytes. */
static void stratify(struct group_sampler *ctx, const struct stratum *measured)
{
	for (uint32_t i = 0; i < measured->count; i++) {
		const struct measured_group *entry = &measured->entries[i];
		struct stratum *stratum = is_light(*entry, &ctx->heaviest) ? &ctx->light :
									     &ctx->heavy;

		stratum->entries[stratum->count++] = *entry;
		stratum->fraction += entry->fraction;
		stratum->mean_work += entry->fraction * entry->work;
	}
}

/* Compares the changes between light and heavy, along the grid, with those that chance would give. */
static double find_mixing(const struct group_sampler *ctx, const struct stratum *measured)
{
	const double by_chance = 2 * ctx->light.fraction * ctx->heavy.fraction * measured->count;
	double changes = 0;

	for (uint32_t i = 1; i < measured->count; i++)
		changes += is_light(measured->entries[i], &ctx->heaviest) !=
			   is_light(measured->entries[i - 1], &ctx->heaviest);
	return changes > 0 ? fmin(changes / by_chance, 1) : 0;
}

/* The GPU deals out the first wave blindly, so some core gets more than its share of the work. */
static void weigh_busiest_core(struct group_sampler *ctx, struct group_sample *sample)
{
	double share = (double)sample->per_core, wave = fmin(share, ctx->grid->resident);
	double mean = ctx->heavy.mean_work, squares = 0, deviation;

	for (uint32_t i = 0; i < ctx->heavy.count; i++)
		squares += ctx->heavy.entries[i].fraction * pow(ctx->heavy.entries[i].work, 2);
	deviation = sqrt(fmax(squares - mean * mean, 0));
	ctx->resident_work = squares / mean;
	sample->mean_work = mean;
	sample->core_work = share * mean + sqrt(log(ctx->machine->gpu->cores) * wave) * deviation *
						   ctx->grid->resident /
						   fmax(share, ctx->grid->resident);
	sample->core_work = fmin(sample->core_work, share * ctx->heaviest.work);
}

int find_strata(struct group_sampler *ctx, struct group_sample *sample)
{
	struct stratum measured = { 0 };
	struct measured_group entry;

	if (trace_limited(ctx, 0, &sample->ends[0]) ||
	    trace_limited(ctx, ctx->grid->group_count - 1, &sample->ends[1]) ||
	    measure(ctx, middle_group(ctx->grid), &entry))
		return -1;
	for (int i = 0; i < 2; i++) {
		ctx->uneven |= does_more(&ctx->heaviest, &sample->ends[i], UNEVEN);
		if (does_more(&sample->ends[i], &ctx->heaviest, UNEVEN) &&
		    measure(ctx, sample->ends[i].index, &entry))
			return -1;
	}
	if (!ctx->uneven && measure_groups(ctx, &measured, SPOT_CHECKS))
		return -1;
	if (ctx->uneven && measure_groups(ctx, &measured, MAX_MEASURED))
		return -1;
	if (!ctx->uneven || measured.count <= SPOT_CHECKS)
		return 0;
	if (add_rare_groups(ctx, &measured))
		return -1;
	stratify(ctx, &measured);
	sample->light_fraction = ctx->light.fraction;
	sample->mixing = find_mixing(ctx, &measured);
	weigh_busiest_core(ctx, sample);
	return 0;
}
