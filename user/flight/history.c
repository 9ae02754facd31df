// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "flight/history.h"
#include "metrics/hitch.h"
#include "record/sink.h"

#define MAX_BYTES (UINT64_C(64) << 20)
#define MARK_SLOTS 1024
/* Beside the regular snapshots of the clocks, each suspend has one. */
#define SPARE_CLOCK_SLOTS 256
/* What is later than this was held up by a suspend, a freeze or a hang. */
#define MAX_LATENESS_NS (100 * NS_PER_MS)
/* These hold the samples at both edges of the span. */
#define SPARE_SLOTS 4
/* The clock is also read each time that the recorder catches up, which can be every millisecond. */
#define CLOCK_STEP_NS NS_PER_MS
#define CONTEXT_STEP_NS (50 * NS_PER_MS)
/* With no module the cores' load is read as the recorder catches up too, but no oftener than this. */
#define CORES_STEP_NS (20 * NS_PER_MS)
/*
 * A slow sample can begin before the reading that precedes a file's start. And a change of the
 * clock is seen only against the step before it.
 */
#define POLLED_LEAD 2
#define FASTEST_FRAME_NS (NS_PER_S / 500)

struct stored_record {
	struct record record;
	uint64_t totals[];
};

static size_t stored_size(const struct source *source)
{
	return sizeof(struct stored_record) + source->columns * sizeof(uint64_t);
}

/* Gives the shortest time between two records that the history has to allow for. */
static uint64_t step_ns(const struct source *source)
{
	switch (source->kind) {
	case SOURCE_GPU_CLOCK:
		return CLOCK_STEP_NS;
	case SOURCE_CONTEXT:
		return CONTEXT_STEP_NS;
	case SOURCE_CORES:
		return MIN(source->interval_ns, CORES_STEP_NS);
	case SOURCE_FRAMES:
		return FASTEST_FRAME_NS;
	default:
		return source->interval_ns;
	}
}

static double bytes_per_ns(const struct description *description)
{
	double sum = 0;

	for (size_t i = 0; i < description->nr_sources; i++)
		sum += (double)stored_size(&description->sources[i]) /
		       (double)step_ns(&description->sources[i]);
	return sum;
}

uint64_t history_fit_ns(const struct description *description, uint64_t span_ns)
{
	return (uint64_t)MIN((double)span_ns, (double)MAX_BYTES / bytes_per_ns(description));
}

void history_begin(struct history *history, const struct description *description, uint64_t span_ns)
{
	history_free(history);
	history->description = description_copy(description);
	history->span_ns = history_fit_ns(description, span_ns);
	history->bytes = (uint64_t)(bytes_per_ns(description) * (double)history->span_ns);
	history->marks = ring_new(MARK_SLOTS, sizeof(struct mark));
	history->firings = ring_new(MARK_SLOTS, sizeof(struct mark));
	history->clocks = ring_new(history->span_ns / CLOCK_LOG_PERIOD_NS + SPARE_CLOCK_SLOTS,
				   sizeof(struct clock_snapshot));
	history->records = xcalloc(description->nr_sources, sizeof(struct ring));
	for (size_t i = 0; i < description->nr_sources; i++)
		history->records[i] =
			ring_new(history->span_ns / step_ns(&description->sources[i]) + SPARE_SLOTS,
				 stored_size(&description->sources[i]));
}

void history_free(struct history *history)
{
	for (size_t i = 0; i < history->description.nr_sources; i++)
		free(history->records[i].items);
	free(history->records);
	free(history->marks.items);
	free(history->firings.items);
	free(history->clocks.items);
	description_free(&history->description);
	*history = (struct history){ 0 };
}

static const struct record *record_at(const struct ring *ring, uint64_t number)
{
	return &((const struct stored_record *)ring_at(ring, number))->record;
}

/* Totals run on, so a later record can take the place of one that came too soon. */
static bool last_came_too_soon(const struct ring *ring)
{
	return ring->head >= 2 &&
	       record_at(ring, ring->head - 1)->time_ns <
		       record_at(ring, ring->head - 2)->time_ns + CONTEXT_STEP_NS;
}

void history_add(struct history *history, size_t source, const struct record *record)
{
	struct ring *ring = &history->records[source];
	const bool is_context = history->description.sources[source].kind == SOURCE_CONTEXT;
	struct stored_record *kept = is_context && last_came_too_soon(ring) ?
					     ring_at(ring, ring->head - 1) :
					     ring_append(ring);

	kept->record = *record;
	kept->record.totals = kept->totals;
	memcpy(kept->totals, record->totals, ring->item_size - sizeof(*kept));
	if (history->description.sources[source].kind == SOURCE_MALI)
		history->gpu_wait_ns = 0;
}

void history_add_mark(struct history *history, const struct mark *mark)
{
	*(struct mark *)ring_append(&history->marks) = *mark;
}

void history_add_firing(struct history *history, const struct mark *mark)
{
	*(struct mark *)ring_append(&history->firings) = *mark;
}

void history_add_clocks(struct history *history, const struct clock_snapshot *snapshot)
{
	*(struct clock_snapshot *)ring_append(&history->clocks) = *snapshot;
}

void history_catch_up(struct history *history, uint64_t now_ns)
{
	history->gpu_wait_ns += MIN(now_ns - history->now_ns, MAX_LATENESS_NS);
	history->now_ns = now_ns;
}

bool history_gpu_hangs(const struct history *history)
{
	const int mali = description_find(&history->description, SOURCE_MALI);

	return mali >= 0 && history->records[mali].head &&
	       history->gpu_wait_ns > stall_ns(history->description.sources[mali].interval_ns) +
					      history->description.idle_interval_ns;
}

bool history_would_lose(const struct history *history, size_t source, uint64_t from_ns)
{
	const struct ring *ring = &history->records[source];

	return source_is_hardware(&history->description.sources[source]) &&
	       ring->head >= ring->capacity &&
	       record_at(ring, ring_oldest(ring) + 1)->time_ns > from_ns;
}

/* How much of the span the sample that ends with @number uses up. */
static uint64_t sampled_ns(const struct history *history, size_t source, uint64_t number)
{
	const struct record *end = record_at(&history->records[source], number);
	const struct record *start = record_at(&history->records[source], number - 1);
	uint64_t longest_ns = history->description.sources[source].interval_ns;

	if (end->gap_ns[GAP_SUSPEND] == start->gap_ns[GAP_SUSPEND])
		longest_ns = MAX(longest_ns, history->description.idle_interval_ns);
	return MIN(end->time_ns - start->time_ns, longest_ns + MAX_LATENESS_NS);
}

/* Gives 0 if all that the source has had fits in the span. */
static uint64_t source_start_ns(const struct history *history, size_t source)
{
	const struct ring *ring = &history->records[source];
	uint64_t first = MAX(ring->head, 1) - 1, used_ns = 0;

	for (; first > ring_oldest(ring) && used_ns < history->span_ns; first--)
		used_ns += sampled_ns(history, source, first);
	return first ? record_at(ring, first)->time_ns : 0;
}

uint64_t history_start_ns(const struct history *history)
{
	uint64_t start_ns = 0;

	for (size_t i = 0; i < history->description.nr_sources; i++) {
		if (source_is_hardware(&history->description.sources[i]))
			start_ns = MAX(start_ns, source_start_ns(history, i));
	}
	return start_ns;
}

/* The last record at or before @from_ns, which is where a source's counting begins. */
static uint64_t first_needed(const struct ring *ring, uint64_t from_ns)
{
	uint64_t first = ring_oldest(ring);

	while (first + 1 < ring->head && record_at(ring, first + 1)->time_ns <= from_ns)
		first++;
	return first;
}

/* Writes a source's records from @from_ns on, and @lead more before those. */
static int write_source(struct writer *writer, const struct ring *ring, size_t source,
			uint64_t from_ns, uint64_t lead)
{
	uint64_t first = first_needed(ring, from_ns);

	first -= MIN(lead, first - ring_oldest(ring));
	for (uint64_t i = first; i < ring->head; i++) {
		struct record record = *record_at(ring, i);

		record.lost = i == first ? 0 : record.lost;
		if (writer_add(writer, source, &record))
			return -1;
	}
	return 0;
}

/* The time since a GPU began to hang is a gap, as it is at the end of a recording. */
static int write_hang(const struct history *history, struct writer *writer)
{
	const int mali = description_find(&history->description, SOURCE_MALI);
	struct record last;

	if (!history_gpu_hangs(history))
		return 0;
	last = *record_at(&history->records[mali], history->records[mali].head - 1);
	last.gap_ns[GAP_GPU_ERROR] += history->now_ns - last.time_ns;
	last.time_ns = history->now_ns;
	last.lost = 0;
	return writer_add(writer, (size_t)mali, &last);
}

static const struct mark *mark_at(const struct ring *ring, uint64_t number)
{
	return number < ring->head ? ring_at(ring, number) : NULL;
}

/* Writes the user's marks and the trigger's, merged in order of time. */
static int write_marks(const struct history *history, struct writer *writer, uint64_t from_ns)
{
	uint64_t next_mark = ring_oldest(&history->marks),
		 next_firing = ring_oldest(&history->firings);

	for (;;) {
		const struct mark *mark = mark_at(&history->marks, next_mark);
		const struct mark *firing = mark_at(&history->firings, next_firing);

		if (firing && (!mark || firing->time_ns < mark->time_ns)) {
			mark = firing;
			next_firing++;
		} else {
			next_mark++;
		}
		if (!mark)
			return 0;
		if (mark->time_ns >= from_ns && writer_add_mark(writer, mark))
			return -1;
	}
}

/* A source's first sample may begin long before @from_ns. */
static uint64_t capture_start_ns(const struct history *history, uint64_t from_ns)
{
	uint64_t start_ns = from_ns;

	for (size_t i = 0; i < history->description.nr_sources; i++) {
		const struct ring *ring = &history->records[i];

		if (ring->head)
			start_ns = MIN(start_ns,
				       record_at(ring, first_needed(ring, from_ns))->time_ns);
	}
	return start_ns;
}

/* Writes the snapshots from the last one that is no later than @start_ns. */
static int write_clocks(const struct ring *clocks, struct writer *writer, uint64_t start_ns)
{
	for (uint64_t i = ring_oldest(clocks); i < clocks->head; i++) {
		const struct clock_snapshot *next = ring_at(clocks, i + 1);

		if ((i + 1 == clocks->head || next->boottime_ns > start_ns) &&
		    writer_add_snapshot(writer, ring_at(clocks, i)))
			return -1;
	}
	return writer_add_clocks(writer);
}

/* How many records before its first sample's a source needs. */
static uint64_t lead_of(const struct source *source)
{
	/* A frame is judged against those before it. */
	if (source->kind == SOURCE_FRAMES)
		return PACE_FRAMES;
	return source_is_hardware(source) ? 0 : POLLED_LEAD;
}

static int write_all(const struct history *history, struct writer *writer, uint64_t from_ns)
{
	for (size_t i = 0; i < history->description.nr_sources; i++) {
		if (write_source(writer, &history->records[i], i, from_ns,
				 lead_of(&history->description.sources[i])))
			return -1;
	}
	if (write_hang(history, writer) || write_marks(history, writer, from_ns) ||
	    write_clocks(&history->clocks, writer, capture_start_ns(history, from_ns)))
		return -1;
	return writer_finish(writer);
}

int history_write(const struct history *history, uint64_t from_ns, struct trigger_facts trigger,
		  int fd)
{
	struct description description = history->description;
	struct writer *writer;
	int err;

	description.trigger = trigger;
	writer = writer_open(fd, &description);
	err = writer ? write_all(history, writer, from_ns) : -1;
	writer_free(writer);
	return err;
}
