// SPDX-License-Identifier: GPL-2.0
/*
 * A group is traced alone, but the groups that run at the same time change what its atomics find.
 * They take jobs from the same queue, and they make a loop of compare-and-exchange go round again.
 */
#include <math.h>

#include "sim/random.h"
#include "sim/trace/tracer.h"

/*
 * Of the lanes that want a word at once, about 3 in 10 get in ahead of a given one. A loss here
 * costs two rounds, since the lane is told a value that the word never held, so this is half of that.
 */
#define AHEAD 0.15
/* More rivals would make a loop too long to follow. */
#define MAX_RIVALS 256

uint64_t deal_job(const struct tracer *tracer, struct warp *warp, uint64_t taken, uint64_t in_all)
{
	/* Where warps meet at barriers, one takes the job for its whole group. */
	const uint64_t per_group = tracer->warps_interleave ? 1 : tracer->grid->group_warps;
	const uint64_t taker = tracer->trace->index * per_group + warp->index % per_group;

	return warp->jobs_taken * per_group * tracer->grid->group_count + taker * in_all + taken;
}

/*
 * Returns how many lanes of other warps are ahead at the word. All of the GPU's lanes are spread
 * over the words as the history's exchanges were, but only for the part of their time that they
 * spend exchanging. That part grows with the rivals in turn.
 */
static double count_rivals(const struct tracer *tracer, uint64_t address)
{
	const struct profile *gpu = tracer->gpu;
	const struct grid *grid = tracer->grid;
	const struct history *history = tracer->options->history;
	const double lanes = fmin((double)grid->group_count, grid->resident * gpu->cores) *
			     grid->group_items;
	const double other_cycles = history_work_per_exchange(history) * gpu->warp_width *
				    howmany(grid->resident * grid->group_warps, gpu->schedulers);
	const double most = AHEAD * lanes * history_share_of_exchanges(history, address);
	double rivals = most;

	for (int i = 0; i < 4; i++)
		rivals = most / (1 + other_cycles / (gpu->atomic_latency * (1 + 2 * rivals)));
	return fmin(rivals, MAX_RIVALS);
}

uint32_t find_losers(struct tracer *tracer, const struct warp *warp, const struct value *atomic,
		     uint32_t mask)
{
	const uint64_t *base = lanes_of(tracer, warp, atomic->args[0]);
	uint32_t losers = 0;

	while (mask) {
		const uint64_t address = base[__builtin_ctz(mask)] + atomic->imm;
		uint32_t own = 0;
		double rivals, draw;

		for_each_lane(lane, mask)
			own |= (uint32_t)(base[lane] + atomic->imm == address) << lane;
		mask &= ~own;
		if (!history_covers(tracer->options->history, address))
			continue;
		rivals = count_rivals(tracer, address);
		draw = random_unit(hash64(tracer->trace->index) + tracer->draws++);
		losers |= draw * (__builtin_popcount(own) + rivals) < rivals ? own : 0;
	}
	return losers;
}
