// SPDX-License-Identifier: GPL-2.0
#include "base/units.h"
#include "metrics/evidence.h"

/* A window says too little if less than one part in this many of it was counted. */
#define MIN_COUNTED_DIVISOR 4
/* A window as long as its samples has a blur of up to a half, where it falls between them. */
#define MAX_WINDOW_BLUR 0.6
/* A region of about three samples has this much blur. */
#define MAX_REGION_BLUR 0.1
/* A region needs this many readings of a level, not counting the stale one at its start. */
#define MIN_REGION_READINGS 2
/* Each edge blurs at least a meter's interval over this, so a region needs 2.5 of its samples. */
#define METER_CUT_DIVISOR 8
#define MAX_UNCOUNTED_FOR_BUDGET 0.1
/* If less than this was counted, the share is shown beside the value. */
#define NEARLY_ALL_PCT 99

/*
 * A source marks the whole sample in which the system slept as a gap, even if it was awake for most
 * of it. So the shortest such gap is the best estimate of the sleep.
 */
static uint64_t asleep_ns(const struct window *window, const struct description *description)
{
	uint64_t least_ns = 0;

	for (size_t i = 0; i < description->nr_sources; i++) {
		const uint64_t ns = window->tallies[i].gap_ns[GAP_SUSPEND];

		if (ns && source_is_hardware(&description->sources[i]))
			least_ns = MIN(least_ns ?: ns, ns);
	}
	return least_ns;
}

uint64_t window_awake_ns(const struct window *window, const struct description *description)
{
	const uint64_t length_ns = window->summed_ns ?: window_length_ns(window);

	return length_ns - MIN(asleep_ns(window, description), length_ns);
}

bool tally_is_mostly_gap(const struct tally *tally)
{
	return !tally->covered_ns ||
	       tally_counted_ns(tally) <
		       (tally->covered_ns + tally->missing_ns) / MIN_COUNTED_DIVISOR;
}

/*
 * Returns how much of a source's uncounted time is put down to a sleep. A source that is read
 * seldom loses up to a period on each side of one. A source that the tool reads may not have seen
 * the sleep, but only that its reading was late.
 */
static uint64_t excused_for_sleep_ns(const struct description *description,
				     const struct tally *tally, const struct source *source,
				     uint64_t slept_ns)
{
	const uint64_t period_ns = MAX(source->interval_ns, description->idle_interval_ns);
	const uint64_t late_ns = source_is_hardware(source) || !slept_ns ?
					 0 :
					 tally->gap_ns[GAP_UNSCHEDULED];

	return MAX(slept_ns, MIN(tally->gap_ns[GAP_SUSPEND] + late_ns, slept_ns + 2 * period_ns));
}

static double uncounted_share(const struct description *description, const struct tally *tally,
			      const struct source *source, uint64_t slept_ns)
{
	const uint64_t counted_ns = tally_counted_ns(tally);
	const bool is_ragged = tally->missing_ns <= MIN(RAGGED_NS, tally->covered_ns);
	const uint64_t length_ns = tally->covered_ns + (is_ragged ? 0 : tally->missing_ns);
	const uint64_t excused_ns = excused_for_sleep_ns(description, tally, source, slept_ns);
	const uint64_t due_ns = MAX(length_ns - MIN(excused_ns, length_ns), counted_ns);

	if (!counted_ns)
		return 1;
	return 1 - (source->scaled_from ?: 1) * (double)counted_ns / (double)due_ns;
}

/*
 * A region counts the stale beginning of a level as missing. Its other readings stand for that time,
 * so only a level's gaps count against its total.
 */
struct value time_for_total(const struct description *description, const struct window *window,
			    size_t index)
{
	const struct tally *tally = &window->tallies[index];
	const uint64_t counted_ns = tally_counted_ns(tally);
	const uint64_t slept_ns = MIN(asleep_ns(window, description) ?: tally->gap_ns[GAP_SUSPEND],
				      tally->covered_ns + tally->missing_ns - counted_ns);
	const uint64_t awake_ns = tally->covered_ns + tally->missing_ns - slept_ns;
	const uint64_t excused_ns = traits_of(&description->sources[index])->is_level ?
					    tally->missing_ns :
					    0;

	if ((double)(counted_ns + excused_ns) < (1 - MAX_UNCOUNTED_FOR_BUDGET) * (double)awake_ns)
		return withheld_value("under 90% of the time was counted, which gives no total");
	return (struct value){ seconds(awake_ns), NULL };
}

/*
 * The step that is found in a meter's sample is taken to halve its blur. It needs a whole sample on
 * either side, so an edge that happens to lie near a sample's own is no better.
 */
static void judge_meter(struct evidence *evidence, const struct source *source,
			const struct blur *blur, double counted_ns)
{
	const double least_ns = (double)blur->cuts * (double)source->interval_ns /
				METER_CUT_DIVISOR;

	evidence->blurred = fmax((double)blur->sum_ns / 2, least_ns) / counted_ns;
	evidence->too_short = least_ns / counted_ns > MAX_REGION_BLUR;
}

struct evidence evidence_of_source(const struct description *description,
				   const struct window *window, size_t index)
{
	const struct source *source = &description->sources[index];
	const struct tally *tally = &window->tallies[index];
	const uint64_t counted_ns = tally_counted_ns(tally);
	const bool is_whole = counted_ns == tally->covered_ns + tally->missing_ns;
	struct evidence evidence = {
		.uncounted = uncounted_share(description, tally, source,
					     is_whole ? 0 : asleep_ns(window, description)),
		.mostly_gap = tally_is_mostly_gap(tally),
		.few_readings = traits_of(source)->is_level &&
				counted_ns < MIN_REGION_READINGS * source->interval_ns,
	};

	/* A level holds until it is read again, and a frame's time is exact. */
	if (source_is_hardware(source) && counted_ns)
		evidence.blurred = (double)tally->blur.sum_ns / (double)counted_ns;
	if (traits_of(source)->is_meter && counted_ns)
		judge_meter(&evidence, source, &tally->blur, (double)counted_ns);
	return evidence;
}

void evidence_weaken(struct evidence *evidence, const struct evidence *other)
{
	evidence->uncounted = MAX(evidence->uncounted, other->uncounted);
	evidence->blurred = MAX(evidence->blurred, other->blurred);
	evidence->absent |= other->absent;
	evidence->mostly_gap |= other->mostly_gap;
	evidence->few_readings |= other->few_readings;
	evidence->too_short |= other->too_short;
}

bool evidence_is_enough(const struct evidence *evidence)
{
	return evidence->uncounted <= MAX_UNCOUNTED_FOR_BUDGET;
}

bool evidence_is_too_coarse(const struct evidence *evidence)
{
	return evidence->blurred > MAX_WINDOW_BLUR;
}

static const char few_readings[] = "it was not read often enough in this time";

/* Returns NULL if the evidence is strong enough for @purpose. */
static const char *why_too_weak(const struct evidence *evidence, enum purpose purpose)
{
	const bool is_strict = purpose == FOR_REGION || purpose == FOR_BUDGET;

	if (purpose == FOR_BUDGET && !evidence_is_enough(evidence))
		return "under 90% of the time was counted";
	if (purpose == FOR_WINDOW && evidence->mostly_gap)
		return "too little of the time was counted";
	if (evidence->few_readings &&
	    (purpose == FOR_REGION || (purpose != FOR_WINDOW && evidence->too_short)))
		return few_readings;
	if (purpose != FOR_WINDOW && evidence->too_short)
		return "this time is too short to tell from the power rails' readings";
	if (is_strict ? evidence->blurred > MAX_REGION_BLUR : evidence_is_too_coarse(evidence))
		return "the samples are too long to tell this time from the time around it";
	return NULL;
}

struct value value_for_purpose(struct value value, const struct evidence *evidence,
			       enum purpose purpose)
{
	const char *why = evidence->absent ? NULL : why_too_weak(evidence, purpose);

	if (!why)
		return value;
	/* The value's own reason says why nothing was counted. */
	if (is_null(value) && evidence->uncounted == 1 && why != few_readings)
		why = value.why;
	return purpose == FOR_BUDGET ? withheld_value(why) : null_value(why);
}

double evidence_counted_pct(const struct evidence *evidence)
{
	return round(1000 * (1 - evidence->uncounted)) / 10;
}

bool evidence_is_partial(const struct evidence *evidence)
{
	return evidence_counted_pct(evidence) < NEARLY_ALL_PCT;
}
