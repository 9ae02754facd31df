// SPDX-License-Identifier: GPL-2.0
/*
 * The walk gives short windows. Each widens the bands of the open step in the finest level, and is
 * added to that step's sum. When a step ends, its means are evaluated from the sum, and the step is
 * added to the next coarser level in the same way.
 */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/units.h"
#include "metrics/envelope.h"

/* No screen needs a level with fewer steps than this. */
#define FEWEST_STEPS 40
#define LARGEST_ROUNDING 5

/* @counted is the current window, in which a source that was hardly counted has no time at all. */
struct envelope_walk {
	struct envelope *envelope;
	struct window counted;
	int seconds_index;
};

static const struct description *description_of(const struct envelope *envelope)
{
	return &envelope->summary->capture->description;
}

void envelope_init(struct envelope *envelope, const struct summary *summary)
{
	*envelope = (struct envelope){
		.summary = summary,
		.evaluator = evaluator_new(&summary->capture->description, &summary->settings),
	};
}

void envelope_free(struct envelope *envelope)
{
	for (size_t i = 0; i < envelope->nr_levels; i++) {
		free(envelope->levels[i].bands);
		window_free(&envelope->levels[i].sum, description_of(envelope));
	}
	free(envelope->curves);
	evaluator_free(envelope->evaluator);
}

size_t envelope_add_curve(struct envelope *envelope, struct curve curve)
{
	envelope->curves = array_grow(envelope->curves, envelope->nr_curves, sizeof(curve));
	envelope->curves[envelope->nr_curves] = curve;
	return envelope->nr_curves++;
}

uint64_t round_length_ns(uint64_t ns)
{
	uint64_t decade = 1;

	while (5 * decade < ns)
		decade *= 10;
	return ns <= decade ? decade : ns <= 2 * decade ? 2 * decade : 5 * decade;
}

static size_t count_steps(uint64_t span_ns, uint64_t step_ns)
{
	const uint64_t rest_ns = span_ns % step_ns;

	return MAX(span_ns / step_ns + (rest_ns && rest_ns >= step_ns / SLIVER_DIVISOR), 1U);
}

/*
 * The next level's step is a multiple of @step_ns, so that it holds whole steps of the level below.
 * A round multiple is preferred if one is near.
 */
static uint64_t next_step_ns(uint64_t step_ns)
{
	const uint64_t least = MAX((TREND_NS + step_ns - 1) / step_ns, 2U);

	for (uint64_t ns = round_length_ns(least * step_ns);
	     ns <= LARGEST_ROUNDING * least * step_ns; ns = round_length_ns(ns + 1)) {
		if (ns % step_ns == 0)
			return ns;
	}
	return least * step_ns;
}

/* Returns how many values a curve then takes. */
static size_t lay_out_levels(struct envelope *envelope, uint64_t step_ns, bool zoomable)
{
	const uint64_t span_ns = summary_span_ns(envelope->summary);
	size_t values = 0, count;

	envelope->nr_levels = 0;
	do {
		count = count_steps(span_ns, step_ns);
		values += envelope->nr_levels ? count : 3 * count;
		envelope->levels[envelope->nr_levels++] = (struct zoom_level){ .step_ns = step_ns,
									       .count = count };
		step_ns = next_step_ns(step_ns);
	} while (zoomable && count > FEWEST_STEPS && envelope->nr_levels < MAX_LEVELS);
	return values;
}

size_t envelope_plan(struct envelope *envelope, const struct envelope_request *request)
{
	uint64_t step_ns = MAX(request->step_ns, 1U);
	size_t values;

	while ((values = lay_out_levels(envelope, step_ns, request->zoomable)) >
		       request->max_values &&
	       envelope->levels[0].count > 1)
		step_ns = round_length_ns(step_ns + 1);
	envelope->grain_ns = MIN(MAX(request->grain_ns, 1U), step_ns);

	for (size_t i = 0; i < envelope->nr_levels; i++) {
		struct zoom_level *level = &envelope->levels[i];
		const size_t count = level->count * envelope->nr_curves;

		level->bands = xcalloc(count, sizeof(struct band));
		for (size_t j = 0; j < count; j++)
			level->bands[j] = (struct band){ NAN, NAN, NAN };
		window_init(&level->sum, description_of(envelope));
	}
	return values * envelope->nr_curves;
}

uint64_t envelope_edge_ns(const struct envelope *envelope, const struct zoom_level *level,
			  size_t step)
{
	const struct window *span = &envelope->summary->whole;

	return step < level->count ? span->start_ns + step * level->step_ns : span->end_ns;
}

struct band envelope_band(const struct envelope *envelope, const struct zoom_level *level,
			  size_t step, size_t curve)
{
	return level->bands[step * envelope->nr_curves + curve];
}

/* The caller may change the copy's tallies and frees them, but their counts remain @window's. */
static struct window shallow_copy(const struct window *window, size_t nr_sources)
{
	struct window copy = *window;

	copy.tallies = xcalloc(nr_sources, sizeof(struct tally));
	memcpy(copy.tallies, window->tallies, nr_sources * sizeof(struct tally));
	return copy;
}

static float value_of(const struct envelope_walk *walk, size_t number, const struct window *window,
		      const struct value *values)
{
	const struct curve *curve = &walk->envelope->curves[number];
	const double value = values[curve->index].number;

	if (curve->per == PER_SECOND_AWAKE)
		return (float)(value /
			       seconds(window_awake_ns(window, description_of(walk->envelope))));
	return (float)(value / (curve->per ? values[walk->seconds_index].number : 1));
}

/* fminf() and fmaxf() pass over a NaN. */
static void widen(struct band *band, float low, float high)
{
	band->low = fminf(band->low, low);
	band->high = fmaxf(band->high, high);
}

static struct band *open_bands(const struct envelope *envelope, const struct zoom_level *level)
{
	return &level->bands[level->done * envelope->nr_curves];
}

/* Sets the means of @level's open step, and adds the step to the coarser level @above, if any. */
static void close_step(const struct envelope_walk *walk, struct zoom_level *level,
		       struct zoom_level *above)
{
	const struct envelope *envelope = walk->envelope;
	struct band *bands = open_bands(envelope, level);
	const struct value *values;

	level->sum.start_ns = envelope_edge_ns(envelope, level, level->done);
	level->sum.end_ns = envelope_edge_ns(envelope, level, level->done + 1);
	values = evaluator_run(envelope->evaluator, &level->sum);
	for (size_t i = 0; i < envelope->nr_curves; i++) {
		if (isnan(bands[i].low))
			continue;
		bands[i].mean = value_of(walk, i, &level->sum, values);
		if (above)
			widen(&open_bands(envelope, above)[i], bands[i].low, bands[i].high);
	}
	if (above)
		window_add(&above->sum, &level->sum, description_of(envelope));
	window_clear(&level->sum, description_of(envelope));
	level->done++;
}

/* What is left of the step is cut evenly, so that no window crosses its end or is a sliver. */
static uint64_t next_edge(void *context, uint64_t start_ns)
{
	const struct envelope *envelope = ((struct envelope_walk *)context)->envelope;
	const struct zoom_level *level = envelope->levels;
	const uint64_t left_ns = envelope_edge_ns(envelope, level, level->done + 1) - start_ns;

	return start_ns + left_ns / MAX(howmany(left_ns, envelope->grain_ns), 1U);
}

static int take_window(void *context, const struct window *window)
{
	struct envelope_walk *walk = context;
	struct envelope *envelope = walk->envelope;
	const struct zoom_level *end = envelope->levels + envelope->nr_levels;
	struct band *bands = open_bands(envelope, envelope->levels);
	struct window *counted = &walk->counted;
	const struct value *values;

	counted->start_ns = window->start_ns;
	counted->end_ns = window->end_ns;
	for (size_t i = 0; i < description_of(envelope)->nr_sources; i++) {
		counted->tallies[i] = window->tallies[i];
		if (tally_is_mostly_gap(&window->tallies[i]))
			counted->tallies[i].covered_ns = 0;
	}
	values = evaluator_run(envelope->evaluator, counted);
	for (size_t i = 0; i < envelope->nr_curves; i++) {
		const float value = value_of(walk, i, window, values);

		widen(&bands[i], value, value);
	}

	window_add(&envelope->levels[0].sum, window, description_of(envelope));
	for (struct zoom_level *level = envelope->levels;
	     level < end && window->end_ns == envelope_edge_ns(envelope, level, level->done + 1);
	     level++)
		close_step(walk, level, level + 1 < end ? level + 1 : NULL);
	return 0;
}

int envelopes_fill(struct envelope *envelopes, size_t count, const struct window_sink *others,
		   size_t nr_others)
{
	const struct summary *summary = envelopes->summary;
	const struct description *description = description_of(envelopes);
	struct window_sink sinks[MAX_ENVELOPES + MAX_OTHER_SINKS];
	struct envelope_walk walks[MAX_ENVELOPES] = { 0 };
	size_t nr_sinks = 0;
	int err;

	for (size_t i = 0; i < nr_others; i++)
		sinks[nr_sinks++] = others[i];
	for (size_t i = 0; i < count; i++) {
		struct envelope *envelope = &envelopes[i];

		if (!envelope->nr_curves)
			continue;
		walks[i] = (struct envelope_walk){
			.envelope = envelope,
			.counted = shallow_copy(&summary->whole, description->nr_sources),
			.seconds_index = evaluator_add(envelope->evaluator, "TIME_SPAN"),
		};
		sinks[nr_sinks++] =
			(struct window_sink){ { .next = next_edge }, take_window, &walks[i] };
	}
	err = summary_walk_again(summary, sinks, nr_sinks);
	for (size_t i = 0; i < count; i++)
		free(walks[i].counted.tallies);
	return err;
}

bool value_rests_on(const struct summary *summary, struct evaluator *evaluator, int index,
		    size_t source)
{
	struct window without = shallow_copy(&summary->whole,
					     summary->capture->description.nr_sources);
	bool rests;

	without.tallies[source].covered_ns = 0;
	rests = is_null(evaluator_run(evaluator, &without)[index]);
	free(without.tallies);
	return rests;
}

bool envelope_rests_on(const struct envelope *envelope, size_t curve, size_t source)
{
	return value_rests_on(envelope->summary, envelope->evaluator, envelope->curves[curve].index,
			      source);
}
