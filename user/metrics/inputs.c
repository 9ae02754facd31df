// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/units.h"
#include "capture/pmu_events.h"
#include "metrics/gpu.h"
#include "metrics/inputs.h"
#include "metrics/offered.h"

#define NO_CLOCK "the GPU's clock is unknown; give --gpu-mhz"
#define NO_TOPOLOGY "the GPU's topology is unknown"
#define NO_SCREEN "the screen is unknown; give --screen WxH and --fps N"

enum input_id {
	TIME_SPAN,
	CLOCK_CYCLES,
	GPU_HZ,
	BEAT_BYTES,
	AWAKE,
	SCREEN_FPS,
	FRAME_RATE,
	FULL_FRAME_RATE,
	JANKS,
	BIG_JANKS,
	JANK_SHARE,
	HITCHES,
	LATE_SHARE,
	DUE_SHARE,
	FRAME_PERCENTILE,
	FRAME_SLOWEST,
};

static const struct input {
	const char *name;
	enum input_id id;
	unsigned int percent;
} all_inputs[] = {
	{ "TIME_SPAN", TIME_SPAN, 0 },
	{ "CLOCK_CYCLES", CLOCK_CYCLES, 0 },
	{ "GPU_HZ", GPU_HZ, 0 },
	{ "BEAT_BYTES", BEAT_BYTES, 0 },
	{ "AWAKE", AWAKE, 0 },
	{ "FPS", SCREEN_FPS, 0 },
	{ "FRAME_RATE", FRAME_RATE, 0 },
	{ "FULL_FRAME_RATE", FULL_FRAME_RATE, 0 },
	{ "JANKS", JANKS, 0 },
	{ "BIG_JANKS", BIG_JANKS, 0 },
	{ "JANK_SHARE", JANK_SHARE, 0 },
	{ "HITCHES", HITCHES, 0 },
	{ "LATE_SHARE", LATE_SHARE, 0 },
	{ "DUE_SHARE", DUE_SHARE, 0 },
	{ "FRAME_SLOWEST", FRAME_SLOWEST, 1 },
	{ "FRAME_P50", FRAME_PERCENTILE, 50 },
	{ "FRAME_P95", FRAME_PERCENTILE, 95 },
	{ "FRAME_P99", FRAME_PERCENTILE, 99 },
	{ "FRAME_MAX", FRAME_PERCENTILE, 100 },
};

/* A refusal stands alone, so that a program can know it by its first words. */
void explain_no_counters(char why[NO_COUNTERS_SIZE], const char *what, const char *reason)
{
	if (reason && message_needs_root(reason))
		snprintf(why, NO_COUNTERS_SIZE, "%s", reason);
	else
		snprintf(why, NO_COUNTERS_SIZE, "the capture has no %s counters%s%s", what,
			 reason ? ": " : "", reason ?: "");
}

void inputs_init(struct inputs *inputs, const struct description *description,
		 const struct settings *settings)
{
	*inputs = (struct inputs){
		.description = description,
		.settings = *settings,
		.set = gpu_set(description->gpu.id),
		.active_cycles = offered_active_counter(description),
		.mali = gpu_counter_source(description),
		.clock = gpu_clock_is_shaders(description) ? -1 : gpu_clock_source(description),
		.frames = frame_source(description),
	};
	if (!settings->screen_pixels)
		inputs->settings.screen_pixels = (double)description->app.screen_width *
						 description->app.screen_height;
	if (inputs->mali < 0) {
		explain_no_counters(inputs->no_gpu_text, "GPU",
				    description_absence(description, ABSENT_GPU));
		inputs->no_gpu = inputs->no_gpu_text;
	} else if (!*inputs->set) {
		inputs->no_gpu = "soctap has no counter table for this GPU";
	}
}

static struct value given(double number, const char *why_not)
{
	return number ? (struct value){ number, NULL } : null_value(why_not);
}

bool inputs_constant(const struct inputs *inputs, const char *name, struct value *value)
{
	const struct gpu_facts *gpu = &inputs->description->gpu;
	const struct {
		const char *name;
		struct value value;
	} constants[] = {
		{ "CORE_COUNT", given(__builtin_popcountll(gpu->core_mask), NO_TOPOLOGY) },
		{ "L2_SLICES", given(gpu->l2_slices, NO_TOPOLOGY) },
		{ "BUS_BYTES", given(gpu->bus_bytes, NO_TOPOLOGY) },
		{ "SCREEN_PIXELS", given(inputs->settings.screen_pixels, NO_SCREEN) },
		{ "LINE_BYTES", { CACHE_LINE_BYTES, NULL } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(constants); i++) {
		if (!strcmp(constants[i].name, name)) {
			*value = constants[i].value;
			return true;
		}
	}
	return false;
}

const struct input *input_by_name(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(all_inputs); i++) {
		if (!strcmp(all_inputs[i].name, name))
			return &all_inputs[i];
	}
	return NULL;
}

bool is_input(const char *name)
{
	const struct inputs none = { .description = &(struct description){ .nr_sources = 0 } };
	struct value value;

	return input_by_name(name) || inputs_constant(&none, name, &value);
}

bool inputs_rank_frames(const char *formula)
{
	for (size_t i = 0; i < ARRAY_SIZE(all_inputs); i++) {
		if (all_inputs[i].percent && strstr(formula, all_inputs[i].name))
			return true;
	}
	return false;
}

static struct value time_span(const struct inputs *inputs, const struct window *window)
{
	const struct tally *tally;

	if (inputs->no_gpu)
		return null_value(inputs->no_gpu);
	tally = &window->tallies[inputs->mali];
	return given(seconds(tally_counted_ns(tally)),
		     tally_why_empty(tally, &inputs->description->sources[inputs->mali]));
}

/* Where the clock is unknown because its file could not be recorded, that is the reason. */
static struct value explain_clock(const struct inputs *inputs, struct value value)
{
	const char *reason;

	if (!is_null(value) || inputs->settings.gpu_hz || inputs->clock >= 0)
		return value;
	reason = description_absence(inputs->description, ABSENT_GPU_CLOCK);
	if (!reason && description_absence(inputs->description, ABSENT_GPU))
		reason = inputs->no_gpu;
	value.why = reason ?: value.why;
	return value;
}

static struct value clock_cycles(const struct inputs *inputs, const struct window *window)
{
	const struct value span = time_span(inputs, window);
	const struct tally *tally;
	struct value cycles;

	if (is_null(span) || !inputs->active_cycles)
		return is_null(span) ? span : null_value(NO_CLOCK);
	tally = &window->tallies[inputs->mali];
	cycles = offered_cycles(tally->offered, (double)tally_count(tally, inputs->active_cycles),
				(double)tally_counted_ns(tally), inputs->settings.gpu_hz);
	return explain_clock(inputs, cycles);
}

/* The readings from sysfs are preferred, as they go on during the counters' gaps. */
static struct value gpu_hz(const struct inputs *inputs, const struct window *window)
{
	const struct tally *tally;

	if (inputs->settings.gpu_hz || (inputs->clock < 0 && inputs->mali < 0))
		return given(inputs->settings.gpu_hz, NO_CLOCK);
	if (inputs->clock < 0)
		return given(offered_hz(window->tallies[inputs->mali].offered), NO_CLOCK);
	tally = &window->tallies[inputs->clock];
	if (!tally_counted_ns(tally))
		return null_value(
			tally_why_empty(tally, &inputs->description->sources[inputs->clock]));
	return (struct value){ (double)tally->counts[0] / seconds(tally_counted_ns(tally)),
			       "the GPU's clock was off" };
}

static struct value ranked_length(const struct histogram *lengths, const struct input *input)
{
	if (!lengths->count)
		return null_value("no frame ended in this time");
	if (input->id == FRAME_SLOWEST)
		return (struct value){ histogram_top_mean(lengths, input->percent), NULL };
	return (struct value){ histogram_percentile(lengths, input->percent), NULL };
}

static struct value frame_value(const struct inputs *inputs, const struct input *input,
				const struct window *window)
{
	const struct tally *tally = &window->tallies[inputs->frames];
	const struct frame_tally *frames = &tally->frames;
	const uint64_t counted_ns = tally_counted_ns(tally);
	struct evidence evidence;

	if (!counted_ns)
		return null_value(
			tally_why_empty(tally, &inputs->description->sources[inputs->frames]));
	switch (input->id) {
	case JANKS:
		return (struct value){ (double)frames->janks, NULL };
	case BIG_JANKS:
		return (struct value){ (double)frames->big_janks, NULL };
	case JANK_SHARE:
		return (struct value){ (double)frames->jank_ns / (double)counted_ns, NULL };
	case HITCHES:
		return (struct value){ (double)frames->hitches, NULL };
	case LATE_SHARE:
		return (struct value){ (double)frames->late_ns / (double)counted_ns, NULL };
	case DUE_SHARE:
		if (!frames->late_ns || frames->late_ns >= counted_ns)
			return null_value("it needs the whole of a hitch");
		return (struct value){ 1 - (double)frames->late_ns / (double)counted_ns, NULL };
	case FRAME_PERCENTILE:
	case FRAME_SLOWEST:
		return ranked_length(&frames->lengths, input);
	default:
		/* The other rates divide the GPU's work, so nearly all frames must be known. */
		evidence = evidence_of_source(inputs->description, window, (size_t)inputs->frames);
		if (input->id != FRAME_RATE && !evidence_is_enough(&evidence))
			return null_value(
				"the frames of a part of this time are unknown; give --from and --to");
		return (struct value){ (double)tally->counts[0] / FRAME_PARTS / seconds(counted_ns),
				       "no frame was shown" };
	}
}

struct value input_value(const struct inputs *inputs, const struct input *input,
			 const struct window *window)
{
	if (input->id == TIME_SPAN)
		return time_span(inputs, window);
	if (input->id == AWAKE)
		return (struct value){ seconds(window_awake_ns(window, inputs->description)),
				       NULL };
	if (input->id == CLOCK_CYCLES)
		return clock_cycles(inputs, window);
	if (input->id == GPU_HZ)
		return explain_clock(inputs, gpu_hz(inputs, window));
	/* It is no constant, since a live view learns it from the counts as they come. */
	if (input->id == BEAT_BYTES)
		return given(description_beat_width(inputs->description,
						    inputs->settings.beat_bytes)
				     .bytes,
			     NULL);
	if (input->id == SCREEN_FPS && (inputs->settings.fps || inputs->frames < 0))
		return given(inputs->settings.fps, NO_SCREEN);
	if (inputs->frames < 0)
		return null_value("the capture has no frames; record with --app PACKAGE");
	return frame_value(inputs, input, window);
}

int input_source(const struct inputs *inputs, const struct input *input)
{
	if (input->id == BEAT_BYTES || input->id == AWAKE)
		return NO_SOURCE;
	/* A value that the user gave replaces the recorded one, so no gap can weaken it. */
	if ((input->id == GPU_HZ && inputs->settings.gpu_hz) ||
	    (input->id == SCREEN_FPS && inputs->settings.fps))
		return NO_SOURCE;
	if (input->id == GPU_HZ)
		return inputs->clock >= 0 ? inputs->clock : inputs->mali;
	return input->id == TIME_SPAN || input->id == CLOCK_CYCLES ? inputs->mali : inputs->frames;
}

void input_weaken(const struct inputs *inputs, const struct input *input,
		  const struct window *window, struct evidence *evidence)
{
	const bool needs_offered = input->id == CLOCK_CYCLES ||
				   (input->id == GPU_HZ && inputs->clock < 0);
	const struct tally *tally;
	double known_ns;

	if (!needs_offered || inputs->settings.gpu_hz || inputs->mali < 0)
		return;
	tally = &window->tallies[inputs->mali];
	known_ns = tally->offered[OFFERED_KNOWN_NS] + tally->offered[OFFERED_IDLE_NS];
	if (!tally_counted_ns(tally))
		return;
	evidence->absent = !known_ns && inputs->clock < 0;
	evidence->uncounted = 1 - (1 - evidence->uncounted) *
					  fmin(known_ns / (double)tally_counted_ns(tally), 1);
}
