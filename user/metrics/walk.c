// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/alloc.h"
#include "metrics/frame_reader.h"
#include "metrics/gpu.h"
#include "metrics/offered.h"
#include "metrics/region_sum.h"
#include "metrics/splitter.h"
#include "metrics/walk.h"

/* @window is the one that the sink gets next. */
struct open_sink {
	struct edges edges;
	struct window window;
};

/* @cursor is one sample ahead of the meter's other cursor. */
struct meter_reader {
	struct sample_cursor cursor;
	struct step_finder finder;
};

/*
 * @cursors: one for each source
 * @meters:  the same, but only those of meters are open
 * @clock:   a second cursor on the GPU's clock, which reads ahead for @offered
 * @ahead:   the same on the GPU's counters, if their samples slow down
 * @part:    in a walk of regions, a slice less its stale readings; it ends at the region's age
 */
struct walk {
	struct capture *capture;
	struct window *sum;
	struct splitter splitter;
	struct sample_cursor *cursors;
	struct meter_reader *meters;
	struct frame_reader frames;
	struct offered_meter *offered;
	struct sample_cursor clock, ahead;
	struct open_sink *open;
	struct window part;
};

static int read_past(struct walk *walk, const struct sample *sample)
{
	const struct sample *ahead = &walk->ahead.sample;
	int found = 0;

	while (ahead->end_ns < sample->end_ns + OFFERED_AHEAD_NS &&
	       (found = samples_next(&walk->ahead)) > 0) {
		if (ahead->start_ns >= sample->end_ns)
			offered_meter_add_ahead(walk->offered, ahead);
	}
	return MIN(found, 0);
}

/* A GPU sample needs the clock's readings up to its end, which may be far beyond the window. */
static int fill_offered(struct walk *walk, struct sample *sample)
{
	int found = 0;

	if (walk->ahead.capture && sample->end_ns - sample->start_ns > MAX_CLOCK_STEP_NS &&
	    read_past(walk, sample))
		return -1;
	while (walk->clock.capture && offered_meter_clock_end_ns(walk->offered) < sample->end_ns &&
	       (found = samples_next(&walk->clock)) > 0)
		offered_meter_add_clock(walk->offered, &walk->clock.sample);
	offered_meter_fill(walk->offered, sample);
	return MIN(found, 0);
}

static int find_step(struct meter_reader *meter, struct pending_sample *next)
{
	const struct sample *ahead = &meter->cursor.sample;
	int found;

	do {
		found = samples_next(&meter->cursor);
	} while (found > 0 && ahead->start_ns < next->sample->end_ns);
	next->step = step_find(&meter->finder, next->sample, found > 0 ? ahead : NULL,
			       meter->cursor.codec.columns);
	return MIN(found, 0);
}

static int read_frame(struct frame_reader *frames, struct pending_sample *next)
{
	const int found = frames_next(frames);

	if (found > 0)
		*next = (struct pending_sample){ &frames->frame.sample,
						 .frame = frames->frame.judged };
	return found;
}

static int read_sample(void *context, size_t source, struct pending_sample *next)
{
	struct walk *walk = context;
	const enum source_kind kind = walk->capture->description.sources[source].kind;
	struct sample_cursor *cursor = &walk->cursors[source];
	int found;

	if (kind == SOURCE_UNKNOWN)
		return 0;
	if (kind == SOURCE_FRAMES)
		return read_frame(&walk->frames, next);
	found = samples_next(cursor);
	if (found <= 0)
		return found;
	next->sample = &cursor->sample;
	if (offered_meter_is_for(walk->offered, source) && fill_offered(walk, &cursor->sample))
		return -1;
	if (source_traits[kind].is_meter && find_step(&walk->meters[source], next))
		return -1;
	return 1;
}

static uint64_t first_mark_ns(const struct capture *capture)
{
	struct chunk_cursor cursor = capture_chunks(capture);
	struct mark mark;
	const bool is_found = marks_next(&cursor, &mark) > 0;

	chunk_cursor_free(&cursor);
	return is_found ? mark.time_ns : 0;
}

static void open_meters(struct walk *walk, struct capture *capture)
{
	const struct description *description = &capture->description;
	uint64_t mark_ns = UINT64_MAX;

	walk->meters = xcalloc(description->nr_sources, sizeof(*walk->meters));
	for (size_t i = 0; i < description->nr_sources; i++) {
		if (!traits_of(&description->sources[i])->is_meter)
			continue;
		if (mark_ns == UINT64_MAX)
			mark_ns = first_mark_ns(capture);
		samples_open(&walk->meters[i].cursor, capture, i);
		walk->meters[i].finder.mark_ns = mark_ns;
	}
}

static void open_sources(struct walk *walk, struct capture *capture)
{
	const struct description *description = &capture->description;
	const int clock = gpu_clock_source(description);

	splitter_init(&walk->splitter, description, capture->start_ns, read_sample, walk);
	walk->cursors = xcalloc(description->nr_sources, sizeof(*walk->cursors));
	for (size_t i = 0; i < description->nr_sources; i++)
		samples_open(&walk->cursors[i], capture, i);
	open_meters(walk, capture);
	if (frame_source(description) >= 0)
		frames_open(&walk->frames, capture, (size_t)frame_source(description));
	walk->offered = offered_meter_new(description);
	if (clock >= 0)
		samples_open(&walk->clock, capture, (size_t)clock);
	if (walk->offered && description->idle_interval_ns)
		samples_open(&walk->ahead, capture, (size_t)gpu_counter_source(description));
}

static void close_sources(struct walk *walk)
{
	for (size_t i = 0; i < walk->capture->description.nr_sources; i++) {
		samples_close(&walk->cursors[i]);
		samples_close(&walk->meters[i].cursor);
	}
	frames_close(&walk->frames);
	samples_close(&walk->clock);
	samples_close(&walk->ahead);
	splitter_free(&walk->splitter);
	free(walk->cursors);
	free(walk->meters);
	free(walk->offered);
}

static void begin_window(struct open_sink *open, const struct window_sink *sink, uint64_t start_ns,
			 uint64_t limit_ns)
{
	open->window.start_ns = start_ns;
	open->window.end_ns = edges_next(&open->edges, sink->context, start_ns, limit_ns);
}

static const struct window *fresh_slice(struct walk *walk)
{
	const struct description *description = &walk->capture->description;

	if (!walk->part.tallies)
		return &walk->splitter.window;
	window_clear(&walk->part, description);
	region_add_piece(&walk->part, &walk->splitter.window, description);
	return &walk->part;
}

static int walk_slice(struct walk *walk, const struct window_sink *sinks, size_t nr_sinks,
		      uint64_t limit_ns)
{
	const struct description *description = &walk->capture->description;
	const struct window *slice;
	uint64_t end_ns = limit_ns;

	if (walk->part.tallies)
		end_ns = MIN(end_ns, region_next_edge(&walk->part, description,
						      walk->splitter.window.end_ns));
	for (size_t i = 0; i < nr_sinks; i++)
		end_ns = MIN(end_ns, walk->open[i].window.end_ns);
	splitter_advance(&walk->splitter, end_ns);
	if (splitter_fill(&walk->splitter))
		return -1;
	splitter_note_missing(&walk->splitter, walk->capture->common);
	slice = fresh_slice(walk);
	if (walk->sum)
		window_add(walk->sum, slice, description);

	for (size_t i = 0; i < nr_sinks; i++) {
		struct window *window = &walk->open[i].window;

		window_add(window, slice, description);
		if (window->end_ns != end_ns)
			continue;
		if (sinks[i].take(sinks[i].context, window))
			return -1;
		window_clear(window, description);
		begin_window(&walk->open[i], &sinks[i], end_ns, limit_ns);
	}
	return 0;
}

static int walk_stretch(struct walk *walk, const struct window_sink *sinks, size_t nr_sinks,
			const struct span_cursor *stretch)
{
	const struct description *description = &walk->capture->description;
	int err;

	if (!stretch->follows)
		walk->part.end_ns = 0;
	else if (walk->sum)
		region_bridge(walk->sum, stretch->start_ns - walk->splitter.window.end_ns,
			      description);
	for (size_t i = 0; i < nr_sinks; i++)
		begin_window(&walk->open[i], &sinks[i], stretch->start_ns, stretch->end_ns);

	/* An empty window at the stretch's start has the splitter discard all that comes before. */
	walk->splitter.window.start_ns = walk->splitter.window.end_ns = stretch->start_ns;
	err = splitter_fill(&walk->splitter);
	while (!err && walk->splitter.window.end_ns < stretch->end_ns)
		err = walk_slice(walk, sinks, nr_sinks, stretch->end_ns);
	return err;
}

int span_walk(struct capture *capture, const struct span *span, const struct window_sink *sinks,
	      size_t nr_sinks, struct window *sum)
{
	struct walk walk = { capture, sum, .open = xcalloc(nr_sinks, sizeof(struct open_sink)) };
	struct span_cursor stretch;
	int found, err = 0;

	open_sources(&walk, capture);
	span_open(&stretch, capture, span);
	if (span->region)
		window_init(&walk.part, &capture->description);
	for (size_t i = 0; i < nr_sinks; i++) {
		window_init(&walk.open[i].window, &capture->description);
		edges_open(&walk.open[i].edges, &sinks[i].edges, capture);
	}
	while (!err && (found = span_next(&stretch)))
		err = found < 0 ? found : walk_stretch(&walk, sinks, nr_sinks, &stretch);

	for (size_t i = 0; i < nr_sinks; i++) {
		window_free(&walk.open[i].window, &capture->description);
		edges_close(&walk.open[i].edges);
	}
	free(walk.open);
	window_free(&walk.part, &capture->description);
	span_close(&stretch);
	close_sources(&walk);
	return err;
}

int windows_walk(struct capture *capture, uint64_t start_ns, uint64_t end_ns,
		 const struct window_sink *sinks, size_t nr_sinks, struct window *sum)
{
	return span_walk(capture, &(struct span){ start_ns, end_ns, NULL }, sinks, nr_sinks, sum);
}
