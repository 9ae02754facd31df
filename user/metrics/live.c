// SPDX-License-Identifier: GPL-2.0
/*
 * The sources' records arrive in batches, and some sources lag others. So each source has a queue,
 * from which the splitter fills one window at a time. A window is passed on once all sources have
 * reached its end, or once those that have not are long overdue.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "capture/beat_meter.h"
#include "metrics/hitch.h"
#include "metrics/live.h"
#include "metrics/offered.h"
#include "metrics/splitter.h"

/* If a source gets this many windows ahead, the oldest are passed on, a batch at a time. */
#define MAX_WAITING_WINDOWS 1024
#define BATCH_WINDOWS 64
/* A hung GPU holds the other sources back for two intervals and this much more. */
#define PATIENCE_NS (500 * NS_PER_MS)
/* Frames are fetched a few times a second, and their absence is known later still. */
#define FRAMES_PATIENCE_NS (1500 * NS_PER_MS)
#define FRAMES_RETRY_NS (50 * NS_PER_MS)
#define METER_RETRY_NS (20 * NS_PER_MS)
#define RETRY_NS NS_PER_MS
#define RETRIES_PER_INTERVAL 100

struct queued_sample {
	struct queued_sample *next;
	struct sample sample;
	struct judged_frame frame;
	uint64_t counts[];
};

/* @head is the sample that the splitter got last, or at first a dummy. Those after it are waiting. */
struct sample_queue {
	struct last_record last;
	struct queued_sample *head, *tail;
	struct step_finder steps;
};

/*
 * @newest_ns: the end of the latest sample of any source
 * @unfilled:  the first GPU sample that waits for the clock's readings, or NULL
 * @unjudged:  the first sample of frames that waits for the pace after it, or NULL
 * @is_closing: the window is about to be passed on, so no sample waits for the one after it
 */
struct live {
	const struct description *description;
	uint64_t start_ns, length_ns, newest_ns;
	window_taker *take;
	void *context;
	struct splitter splitter;
	struct common_span common;
	struct sample_queue *queues;
	struct pacing pacing;
	struct hitch_finder hitches;
	struct queued_sample *unjudged;
	struct offered_meter *offered;
	struct queued_sample *unfilled;
	struct beat_meter beats;
	bool is_closing, ignores_meters;
};

/* Judges the oldest frame that waits, unless more of those after it are needed and it @can_wait. */
static bool judge_frame(struct live *live, bool can_wait)
{
	struct queued_sample *oldest = live->unjudged;
	const struct queued_sample *later = oldest->next;
	struct frames_ahead ahead = { 0 };

	while (later && frames_ahead_add(&ahead, &later->frame))
		later = later->next;
	if (can_wait && !later && hitch_is_possible(&live->hitches, &oldest->frame))
		return false;
	hitch_judge(&live->hitches, &oldest->frame, &ahead);
	live->unjudged = oldest->next;
	return true;
}

static void add_frame(struct live *live, struct queued_sample *added)
{
	added->frame = pacing_judge(&live->pacing, &added->sample);
	if (!live->unjudged)
		live->unjudged = added;
	while (live->unjudged && judge_frame(live, true))
		continue;
}

static int dequeue(void *context, size_t source, struct pending_sample *next)
{
	struct live *live = context;
	const struct source *described = &live->description->sources[source];
	const bool is_meter = traits_of(described)->is_meter;
	struct sample_queue *queue = &live->queues[source];
	struct queued_sample *first = queue->head->next;

	if (!first || (is_meter && !first->next && !live->is_closing))
		return 0;
	if (first == live->unjudged && !judge_frame(live, !live->is_closing))
		return 0;
	free(queue->head);
	queue->head = first;
	*next = (struct pending_sample){ &first->sample, .frame = first->frame };
	if (is_meter)
		next->step = step_find(&queue->steps, &first->sample,
				       first->next ? &first->next->sample : NULL,
				       described->columns);
	return 1;
}

struct live *live_new(struct description *description, uint64_t start_ns, uint64_t length_ns,
		      window_taker *take, void *context)
{
	struct live *live = xcalloc(1, sizeof(*live));

	*live = (struct live){ description, start_ns, length_ns, .take = take, .context = context };
	live->common = (struct common_span){ start_ns, UINT64_MAX };
	live->offered = offered_meter_new(description);
	beat_meter_init(&live->beats, description);
	live->queues = xcalloc(description->nr_sources, sizeof(*live->queues));
	for (size_t i = 0; i < description->nr_sources; i++) {
		struct sample_queue *queue = &live->queues[i];

		queue->last.totals = xcalloc(description->sources[i].columns, sizeof(uint64_t));
		queue->head = queue->tail = xcalloc(1, sizeof(*queue->head));
	}
	splitter_init(&live->splitter, description, start_ns, dequeue, live);
	splitter_advance(&live->splitter, length_ns);
	return live;
}

void live_ignore_meters(struct live *live)
{
	live->ignores_meters = true;
}

void live_free(struct live *live)
{
	live->is_closing = true;
	for (size_t i = 0; i < live->description->nr_sources; i++) {
		while (dequeue(live, i, &live->splitter.pending[i]))
			continue;
		free(live->queues[i].head);
		free(live->queues[i].last.totals);
	}
	splitter_free(&live->splitter);
	free(live->offered);
	free(live->queues);
	free(live);
}

void live_add(struct live *live, size_t source, const struct record *record)
{
	const struct source *described = &live->description->sources[source];
	struct sample_queue *queue = &live->queues[source];
	struct queued_sample *added =
		xcalloc(1, sizeof(*added) + described->columns * sizeof(uint64_t));
	struct sample *sample = &added->sample;

	sample->counts = added->counts;
	if (!sample_since(sample, &queue->last, record, described->columns)) {
		common_span_note_first(&live->common, described, record->time_ns, live->start_ns);
		free(added);
		return;
	}
	queue->tail->next = added;
	queue->tail = added;
	live->newest_ns = MAX(live->newest_ns, sample->end_ns);

	if (described->kind == SOURCE_FRAMES)
		add_frame(live, added);
	if (described->kind == SOURCE_GPU_CLOCK && live->offered)
		offered_meter_add_clock(live->offered, sample);
	if (!offered_meter_is_for(live->offered, source) || live->unfilled)
		return;
	if (sample->end_ns <= offered_meter_clock_end_ns(live->offered))
		offered_meter_fill(live->offered, sample);
	else
		live->unfilled = added;
}

/* The end of the window that is being filled, on the records' clock. */
static uint64_t next_edge_ns(const struct live *live)
{
	return live->start_ns + live->splitter.window.end_ns;
}

/* Polled sources go on past a recording's end, and a total must not take that time in. */
static void limit_window(struct live *live, uint64_t limit_ns)
{
	struct window *window = &live->splitter.window;

	limit_ns = MAX(limit_ns, live->start_ns + window->start_ns);
	window->end_ns = MIN(next_edge_ns(live), limit_ns) - live->start_ns;
}

/* Passes on the window, and fills the next, which ends at @limit_ns if that comes first. */
static void pass_window(struct live *live, uint64_t limit_ns)
{
	struct window *window = &live->splitter.window;

	live->is_closing = true;
	splitter_fill(&live->splitter);
	live->is_closing = false;
	splitter_note_missing(&live->splitter, live->common);
	for (size_t i = 0; i < live->description->nr_sources; i++)
		beat_meter_take(&live->beats, i, live->queues[i].last.totals, 0);
	beat_meter_settle(&live->beats);
	live->take(live->context, window);
	splitter_advance(&live->splitter, window->end_ns + live->length_ns);
	limit_window(live, limit_ns);
	splitter_fill(&live->splitter);
}

/*
 * No more readings are to come for the time up to @now_ns. Polled sources may be ahead of that,
 * while the recorder is still working through a backlog of counts.
 */
static void take_queued_samples(struct live *live, uint64_t now_ns)
{
	const uint64_t newest_ns = MIN(live->newest_ns, now_ns);

	for (; live->unfilled; live->unfilled = live->unfilled->next)
		offered_meter_fill(live->offered, &live->unfilled->sample);
	splitter_fill(&live->splitter);
	while (newest_ns > next_edge_ns(live) + (MAX_WAITING_WINDOWS - 1) * live->length_ns) {
		for (int i = 0; i < BATCH_WINDOWS; i++)
			pass_window(live, UINT64_MAX);
	}
}

/* Finds how far the slowest and the fastest hardware source have come. */
static void find_progress(const struct live *live, uint64_t *least_ns, uint64_t *most_ns)
{
	*least_ns = UINT64_MAX;
	*most_ns = 0;
	for (size_t i = 0; i < live->description->nr_sources; i++) {
		if (!source_is_hardware(&live->description->sources[i]))
			continue;
		*least_ns = MIN(*least_ns, live->queues[i].last.time_ns);
		*most_ns = MAX(*most_ns, live->queues[i].last.time_ns);
	}
}

/*
 * How far the slowest meter has come, or UINT64_MAX. Its last sample still waits for the next, unless
 * an overdue window has cut it already.
 */
static uint64_t metered_ns(const struct live *live)
{
	uint64_t least_ns = UINT64_MAX;

	for (size_t i = 0; !live->ignores_meters && i < live->description->nr_sources; i++) {
		if (traits_of(&live->description->sources[i])->is_meter)
			least_ns = MIN(least_ns, MAX(live->queues[i].tail->sample.start_ns,
						     live->splitter.pending[i].cut_ns));
	}
	return least_ns;
}

/* How far the source of @frames has come. Its windows need to know which frames are hitches. */
static uint64_t judged_ns(const struct live *live, size_t frames)
{
	return live->unjudged ? live->unjudged->sample.start_ns : live->queues[frames].last.time_ns;
}

uint64_t live_flush(struct live *live, uint64_t now_ns)
{
	const uint64_t interval_ns = description_interval_ns(live->description);
	const uint64_t patience_ns = 2 * interval_ns + live->description->idle_interval_ns +
				     PATIENCE_NS;
	const uint64_t overdue_ns = now_ns - MIN(now_ns, patience_ns);
	const int frames = frame_source(live->description);
	uint64_t least_ns, most_ns, ready_ns, meters_ns, retry_ns;

	take_queued_samples(live, now_ns);
	meters_ns = metered_ns(live);
	retry_ns = meters_ns == UINT64_MAX ? RETRY_NS : METER_RETRY_NS;
	find_progress(live, &least_ns, &most_ns);
	ready_ns = MAX(least_ns, MIN(most_ns, overdue_ns));
	ready_ns = MIN(ready_ns, MAX(meters_ns, overdue_ns));
	if (frames >= 0)
		ready_ns = MIN(ready_ns, MAX(judged_ns(live, (size_t)frames),
					     now_ns - MIN(now_ns, FRAMES_PATIENCE_NS)));
	while (next_edge_ns(live) <= ready_ns)
		pass_window(live, UINT64_MAX);
	return MAX(next_edge_ns(live), now_ns) +
	       MAX(frames >= 0 ? FRAMES_RETRY_NS : retry_ns, interval_ns / RETRIES_PER_INTERVAL);
}

void live_finish(struct live *live)
{
	uint64_t least_ns, most_ns;

	find_progress(live, &least_ns, &most_ns);
	limit_window(live, most_ns);
	take_queued_samples(live, most_ns);
	for (size_t i = 0; i < live->description->nr_sources; i++) {
		const uint64_t last_ns = live->queues[i].last.time_ns;

		if (last_ns > live->start_ns)
			common_span_note_last(&live->common, &live->description->sources[i],
					      last_ns, most_ns);
	}
	while (live->start_ns + live->splitter.window.start_ns + live->length_ns / SLIVER_DIVISOR <
	       most_ns)
		pass_window(live, most_ns);
}
