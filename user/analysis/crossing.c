// SPDX-License-Identifier: GPL-2.0
/*
 * A slice cannot be judged by itself. Within a frame the queues take turns and the traffic comes in
 * bursts, and one pass's cycles would be divided by another's pixels.
 *
 * So the two windows are first mixed in the proportion that puts the check's metric at its limit.
 * The slices are then added to that mix one by one, and the metric is noted after each. That gives a
 * path which leads away from the limit while the old state lasts, and turns back when the new one
 * begins. The turn is the crossing. The parts of a frame only make the path wobble, because each
 * whole frame adds up rightly.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/crossing.h"
#include "base/alloc.h"

/* Each step of the mixing halves the range in which the right proportion lies. */
#define MIN_MIX_STEPS 3
#define MAX_MIX_STEPS 10
/* The fall before a turn and the rise after it must add up to this many wobbles, or it may be chance. */
#define MIN_DEPTH 4
/* Near a turn, the path is not yet on one side while it has less than this of that side's slope. */
#define PURE_SHARE 0.75
/* That is looked for within about a frame at 30 Hz, and the slope is taken from a few frames. */
#define NEAR_NS (40 * NS_PER_MS)
#define SLOPE_NS (150 * NS_PER_MS)

/* @path has a point at each edge of the slices of both windows, and room for @room points. */
struct crossing_finder {
	const struct description *description;
	struct judge *judge;
	struct window like_old, like_new, mix;
	size_t room;
	double *path;
};

struct crossing_finder *crossing_finder_new(const struct description *description,
					    struct judge *judge)
{
	struct crossing_finder *finder = xcalloc(1, sizeof(*finder));

	*finder = (struct crossing_finder){ description, .judge = judge };
	window_init(&finder->like_old, description);
	window_init(&finder->like_new, description);
	window_init(&finder->mix, description);
	return finder;
}

void crossing_finder_free(struct crossing_finder *finder)
{
	if (!finder)
		return;
	window_free(&finder->like_old, finder->description);
	window_free(&finder->like_new, finder->description);
	window_free(&finder->mix, finder->description);
	free(finder->path);
	free(finder);
}

static size_t nr_slices(const struct change_of_check *change)
{
	return change->before->count + change->after->count;
}

static const struct window *slice_at(const struct change_of_check *change, size_t index)
{
	const size_t middle = change->before->count;

	return index < middle ? &change->before->slices[index] :
				&change->after->slices[index - middle];
}

/* The time of the edge that has @index slices before it. */
static uint64_t edge_ns(const struct change_of_check *change, size_t index)
{
	return index ? slice_at(change, index - 1)->end_ns : change->before->sum.start_ns;
}

/* How far the mix is on the new side of the limit. It is NaN if the metric has no value. */
static double towards_new(const struct crossing_finder *finder,
			  const struct change_of_check *change)
{
	const double margin = judge_margin(finder->judge, change->check, &finder->mix);

	return change->is.number == 1 ? margin : -margin;
}

/* @second may be NULL. */
static void set_to_sum(const struct crossing_finder *finder, struct window *sum,
		       const struct window *first, const struct window *second)
{
	window_clear(sum, finder->description);
	window_add(sum, first, finder->description);
	if (second)
		window_add(sum, second, finder->description);
}

/* A bisection, in which the side that stays is doubled, since counts cannot be halved. */
static void mix_to_limit(struct crossing_finder *finder, const struct change_of_check *change)
{
	bool has_moved_old = false, has_moved_new = false;

	set_to_sum(finder, &finder->like_old, &change->before->sum, NULL);
	set_to_sum(finder, &finder->like_new, &change->after->sum, NULL);
	for (int step = 1;; step++) {
		struct window *moved, *stays;
		bool is_new;

		set_to_sum(finder, &finder->mix, &finder->like_old, &finder->like_new);
		if (step > MAX_MIX_STEPS ||
		    (step > MIN_MIX_STEPS && has_moved_old && has_moved_new))
			return;
		is_new = towards_new(finder, change) > 0;
		moved = is_new ? &finder->like_new : &finder->like_old;
		stays = is_new ? &finder->like_old : &finder->like_new;
		has_moved_new |= is_new;
		has_moved_old |= !is_new;
		set_to_sum(finder, moved, &finder->mix, NULL);
		set_to_sum(finder, &finder->mix, stays, stays);
		set_to_sum(finder, stays, &finder->mix, NULL);
	}
}

/* Fills in the path from the point @first on. Returns false if a point has no value. */
static bool trace_path(struct crossing_finder *finder, const struct change_of_check *change,
		       size_t first)
{
	const size_t last = nr_slices(change);

	if (finder->room <= last) {
		free(finder->path);
		finder->room = last + 1;
		finder->path = xcalloc(finder->room, sizeof(*finder->path));
	}
	mix_to_limit(finder, change);
	for (size_t i = first; i <= last; i++) {
		if (i > first)
			window_add(&finder->mix, slice_at(change, i - 1), finder->description);
		finder->path[i] = towards_new(finder, change);
		if (isnan(finder->path[i]))
			return false;
	}
	return true;
}

/* The furthest that the path goes against @direction, which is 1 or -1, between two points. */
static double wobble_of(const double *path, size_t first, size_t last, int direction)
{
	double best = direction * path[first], furthest = 0;

	for (size_t i = first; i <= last; i++) {
		best = fmax(best, direction * path[i]);
		furthest = fmax(furthest, best - direction * path[i]);
	}
	return furthest;
}

static uint64_t ns_between(const struct change_of_check *change, size_t a, size_t b)
{
	return edge_ns(change, MAX(a, b)) - edge_ns(change, MIN(a, b));
}

/* The slope from the @turn towards the point @end, without the first slice, which may have both sides. */
static double slope_beside(const double *path, const struct change_of_check *change, size_t turn,
			   size_t end)
{
	const size_t from = end > turn ? turn + 1 : turn - 1;
	size_t to = from;

	if (end == turn || end == from)
		return 0;
	while (to != end && ns_between(change, from, to) < SLOPE_NS)
		to = end > turn ? to + 1 : to - 1;
	return (path[to] - path[from]) / (double)ns_between(change, from, to);
}

/*
 * Goes from the @turn towards the point @end, past what is only partly like that side. A shortfall
 * of less than the path's @wobble may be the quiet part of a frame, and does not count.
 */
static uint64_t pure_edge_ns(const double *path, const struct change_of_check *change, size_t turn,
			     size_t end, double wobble)
{
	const size_t steps = MAX(turn, end) - MIN(turn, end);
	const double slope = slope_beside(path, change, turn, end);
	double least = path[turn] - wobble;
	size_t pure = turn;

	for (size_t step = 1; step < steps; step++) {
		const size_t at = end > turn ? turn + step : turn - step;
		const uint64_t ns = ns_between(change, turn, at);
		const double height = path[at] - PURE_SHARE * slope * (double)ns;

		if ((step > 1 && ns > NEAR_NS) || height > path[turn] + wobble)
			break;
		if (height < least) {
			least = height;
			pure = at;
		}
	}
	return edge_ns(change, pure);
}

/*
 * The new state may be over before the second window is, so the turn need not be the lowest point.
 * It is the foot of the greatest rise that ends in that window.
 */
static struct crossing find_turn(const double *path, const struct change_of_check *change,
				 size_t first)
{
	const size_t middle = change->before->count;
	size_t lowest = first, turn = first, peak = first;
	double fall = 0, before, after;

	for (size_t i = first; i <= nr_slices(change); i++) {
		if (path[i] <= path[lowest])
			lowest = i;
		if (i > middle && path[i] - path[lowest] > path[peak] - path[turn]) {
			turn = lowest;
			peak = i;
		}
	}
	for (size_t i = first; i < turn; i++)
		fall = fmax(fall, path[i] - path[turn]);
	before = wobble_of(path, first, turn, -1);
	after = wobble_of(path, turn, peak, 1);
	if (fall + path[peak] - path[turn] <= MIN_DEPTH * fmax(before, after))
		return (struct crossing){ edge_ns(change, middle), edge_ns(change, middle) };
	return (struct crossing){ pure_edge_ns(path, change, turn, first, before),
				  pure_edge_ns(path, change, turn, peak, after) };
}

/*
 * In one window the metric has no value, as overdraw has none while the GPU is idle. That state
 * reaches into the other window for as long as there is still no value.
 */
static size_t find_end_of_null(struct crossing_finder *finder, const struct change_of_check *change)
{
	const bool goes_forward = is_null(change->was);
	size_t edge = change->before->count;

	window_clear(&finder->mix, finder->description);
	while (goes_forward ? edge + 1 < nr_slices(change) : edge > 1) {
		window_add(&finder->mix, slice_at(change, goes_forward ? edge : edge - 1),
			   finder->description);
		if (!isnan(towards_new(finder, change)))
			break;
		edge = goes_forward ? edge + 1 : edge - 1;
	}
	return edge;
}

struct crossing crossing_find(struct crossing_finder *finder, const struct change_of_check *change)
{
	size_t first = 0, edge = change->before->count;

	while (first < edge && edge_ns(change, first) < change->not_before_ns)
		first++;
	if (is_null(change->was) || is_null(change->is))
		edge = find_end_of_null(finder, change);
	else if (nr_slices(change) > 2 && trace_path(finder, change, first))
		return find_turn(finder->path, change, first);
	return (struct crossing){ edge_ns(change, edge), edge_ns(change, edge) };
}
