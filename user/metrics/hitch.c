// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "metrics/hitch.h"

/* Fewer frames than this show no pace, and nor do frames that are slower than about 10 fps. */
#define MIN_PACE_FRAMES 3
#define SLOWEST_PACE_NS (110 * NS_PER_MS)
/* Captures do not have the refresh period. This is less than one at up to 165 Hz, and more than jitter. */
#define LEAST_LATE_NS (5 * NS_PER_MS)
#define SLOW_PACE_DIVISOR 8
/* People rarely touch the screen this soon after an animation, so a shorter run will do. */
#define SHORT_FREEZE_NS (210 * NS_PER_MS)
#define LONG_FREEZE_NS NS_PER_S
#define RUN_OVER_LONG_FREEZE 5
/* More equally slow frames in a row than this are a slower pace. */
#define MAX_HITCHES_IN_A_ROW 8

bool frames_ahead_add(struct frames_ahead *ahead, const struct judged_frame *frame)
{
	if (frame->is_unknown || frame->length_ns > LONG_FREEZE_NS)
		return false;
	if (frame->length_ns)
		ahead->lengths[ahead->count++] = frame->length_ns;
	return ahead->count < PACE_FRAMES;
}

/* Gives the length that @rank of the frames reach, or 0 if there are fewer. */
static uint64_t reached_by(const uint64_t *lengths, size_t count, size_t rank)
{
	uint64_t best_ns = 0;

	for (size_t i = 0; i < count; i++) {
		size_t reaching = 0;

		for (size_t j = 0; lengths[i] > best_ns && j < count; j++)
			reaching += lengths[j] >= lengths[i];
		if (reaching && reaching >= rank)
			best_ns = lengths[i];
	}
	return best_ns;
}

/* The length of the frames that are on time, even if every other one is late. */
static uint64_t lower_quartile(const uint64_t *lengths, size_t count)
{
	return reached_by(lengths, count, count - count / 4);
}

static bool is_late(uint64_t length_ns, uint64_t pace_ns)
{
	return length_ns >
	       pace_ns + MIN(pace_ns / 2, MAX(LEAST_LATE_NS, pace_ns / SLOW_PACE_DIVISOR));
}

static size_t frames_before(const struct hitch_finder *finder)
{
	return MIN(finder->count, PACE_FRAMES);
}

bool hitch_is_possible(const struct hitch_finder *finder, const struct judged_frame *frame)
{
	return finder->count >= MIN_PACE_FRAMES &&
	       is_late(frame->length_ns, lower_quartile(finder->recent, frames_before(finder)));
}

/* Adds to @usual those of @lengths that are no longer than @most_ns, and gives their median. */
static uint64_t take_usual(uint64_t *usual, size_t *nr_usual, const uint64_t *lengths, size_t count,
			   uint64_t most_ns)
{
	const size_t first = *nr_usual;

	for (size_t i = 0; i < count; i++) {
		if (lengths[i] <= most_ns)
			usual[(*nr_usual)++] = lengths[i];
	}
	return reached_by(usual + first, *nr_usual - first, howmany(*nr_usual - first, 2));
}

/*
 * The slower side gives the pace. But a rate that does not divide the refresh rate, such as a film's,
 * mixes two lengths, of which one is at most twice the other. So such a length belongs to the pace
 * too, if a quarter of the frames reach it.
 */
static uint64_t pace_around(const struct hitch_finder *finder, const struct frames_ahead *ahead)
{
	const size_t before = frames_before(finder);
	const uint64_t base_ns = MAX(lower_quartile(finder->recent, before),
				     lower_quartile(ahead->lengths, ahead->count));
	const uint64_t most_ns = 2 * base_ns + base_ns / 2;
	uint64_t usual[2 * PACE_FRAMES], before_ns, after_ns, common_ns;
	size_t count = 0;

	before_ns = take_usual(usual, &count, finder->recent, before, most_ns);
	after_ns = take_usual(usual, &count, ahead->lengths, ahead->count, most_ns);
	common_ns = reached_by(usual, count, MAX((before + ahead->count) / 4, 2U));
	return is_late(common_ns, MAX(before_ns, after_ns)) ? common_ns : MAX(before_ns, after_ns);
}

static bool is_in_slow_stretch(const struct hitch_finder *finder, uint64_t length_ns,
			       const struct frames_ahead *ahead)
{
	size_t before = 0, after = 0;

	while (before < frames_before(finder) &&
	       !is_late(length_ns, finder->recent[(finder->count - 1 - before) % PACE_FRAMES]))
		before++;
	while (after < ahead->count && !is_late(length_ns, ahead->lengths[after]))
		after++;
	return before + 1 + after > MAX_HITCHES_IN_A_ROW;
}

static bool is_freeze(const struct hitch_finder *finder, uint64_t length_ns)
{
	return length_ns <= LONG_FREEZE_NS &&
	       finder->run_ns >=
		       (length_ns <= SHORT_FREEZE_NS ? 1 : RUN_OVER_LONG_FREEZE) * length_ns;
}

static void judge_slower_frame(const struct hitch_finder *finder, struct judged_frame *frame,
			       const struct frames_ahead *ahead)
{
	const uint64_t pace_ns = pace_around(finder, ahead);
	const bool is_long = frame->length_ns > SLOWEST_PACE_NS;

	/* With nothing after it, a short frame may be the first of a slower pace. */
	if (!is_late(frame->length_ns, pace_ns) || (!is_long && !ahead->count) ||
	    is_in_slow_stretch(finder, frame->length_ns, ahead))
		return;
	if (is_long && (ahead->count < MIN_PACE_FRAMES || pace_ns > SLOWEST_PACE_NS ||
			!is_freeze(finder, frame->length_ns))) {
		frame->lateness = LATE_PAUSE;
		return;
	}
	frame->lateness = LATE_HITCH;
	frame->late_ns = frame->length_ns - pace_ns;
}

void hitch_judge(struct hitch_finder *finder, struct judged_frame *frame,
		 const struct frames_ahead *ahead)
{
	const bool is_alone = finder->count < MIN_PACE_FRAMES && frame->length_ns > SLOWEST_PACE_NS;

	if (hitch_is_possible(finder, frame))
		judge_slower_frame(finder, frame, ahead);
	if (frame->is_unknown || is_alone || frame->lateness == LATE_PAUSE) {
		frame->is_still = frame->length_ns > finder->run_ns;
		*finder = (struct hitch_finder){ 0 };
	} else if (frame->length_ns) {
		finder->recent[finder->count++ % PACE_FRAMES] = frame->length_ns;
		finder->run_ns = frame->length_ns > SHORT_FREEZE_NS ?
					 0 :
					 finder->run_ns + frame->length_ns;
	}
}
