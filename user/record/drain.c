// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "record/drain.h"
#include "sampler/thread/mark_loss.h"

/* This is under the second that a kill may cost. */
#define MAX_PERIOD_NS (880 * NS_PER_MS)
/* The ring of marks is short, so it is drained more often once it is in use. */
#define MARKED_PERIOD_NS (125 * NS_PER_MS)
#define MIN_PERIOD_NS (10 * NS_PER_MS)
#define DRAINS_PER_SPAN 8
/* Encoding this much takes under a million instructions. More would hold a CPU for over a tick. */
#define BURST_BYTES 524288
/* A batch is copied out of its ring before it is encoded, and should stay in the cache. */
#define BATCH_BYTES 65536

static int map_ring(struct drain *drain, struct stream *stream, uint32_t index)
{
	stream->mapped = module_map_ring(&drain->session->module, index);
	stream->items = stream->mapped;
	return stream->mapped ? 0 : -1;
}

static int open_rings(struct drain *drain)
{
	const struct session *session = drain->session;
	struct stream *stream = drain->streams;
	/* The module numbers its rings as the plan lists them. */
	uint32_t nr_mapped = 0;

	for_each_source(owner, &drain->session->plan) {
		for (size_t i = 0; i < owner->description.nr_sources; i++, stream++) {
			stream->owner = owner;
			stream->is_polled = !owner->ops->is_ticked;
			stream->source = (size_t)(stream - drain->streams);
			if (!owner->module)
				stream->items = owner->thread->rings[i]->items;
			else if (map_ring(drain, stream, nr_mapped++))
				return -1;
			stream->last = xcalloc(1, stream->items->item_size);
			/* A source with a longer interval has a record at only some of the ticks. */
			if (!stream->is_polled)
				drain->tick_bytes += stream->items->item_size *
						     session->status.interval_ns /
						     owner->description.sources[i].interval_ns;
		}
	}
	if (!session->marks)
		return map_ring(drain, drain->marks, SOCTAP_MARKS_RING);
	drain->marks->items = session->marks->items;
	return 0;
}

int drain_init(struct drain *drain, struct session *session, size_t nr_sources, uint64_t start_ns)
{
	struct stream *streams = xcalloc(nr_sources + 1, sizeof(*streams));

	*drain = (struct drain){ .session = session,
				 .streams = streams,
				 .marks = streams + nr_sources,
				 .batch = xcalloc(1, BATCH_BYTES),
				 .start_ns = start_ns,
				 .tick_bytes = 1 };
	if (open_rings(drain))
		return -1;
	for (struct stream *stream = streams; stream <= drain->marks; stream++) {
		struct ring_reader *ring = &stream->ring;

		ring->record_size = (uint32_t)stream->items->item_size;
		ring->limit = BATCH_BYTES / ring->record_size;
		/* After a stall the sources catch up side by side, as those who cut windows need. */
		if (stream->owner)
			ring->limit = MIN(ring->limit, MAX(BATCH_BYTES / drain->tick_bytes, 1));
	}
	return 0;
}

void drain_free(struct drain *drain)
{
	for (struct stream *stream = drain->streams; stream && stream <= drain->marks; stream++) {
		shared_ring_free(stream->mapped);
		free(stream->last);
	}
	free(drain->streams);
	free(drain->batch);
}

static int pass_marks(struct drain *drain, const struct soctap_mark *marks, size_t count)
{
	const struct record_sink *sink = &drain->sink;

	for (size_t i = 0; i < count; i++) {
		const struct mark mark = mark_from_ring(&marks[i], drain->marks->ring.lost);

		if (mark_tells_loss(&marks[i], drain->start_ns, &drain->marks->ring.lost))
			continue;
		drain->marks->ring.lost = 0;
		if (sink->take_mark)
			sink->take_mark(sink->context, &mark);
		else if (sink->writer && writer_add_mark(sink->writer, &mark))
			return -1;
	}
	return 0;
}

static const struct soctap_record *record_at(const struct stream *stream, const void *records,
					     size_t index)
{
	return ring_record_at(records, stream->ring.record_size, index);
}

/* @count is not 0. */
static int pass_records(struct drain *drain, struct stream *stream, const void *records,
			size_t count)
{
	const struct record_sink *sink = &drain->sink;
	const uint64_t lost = stream->ring.lost;

	stream->ring.lost = 0;
	drain->lost += lost;
	stream->records += count;
	memmove(stream->last, record_at(stream, records, count - 1), stream->ring.record_size);
	stream->last_ns = stream->last->time_ns;
	for (size_t i = 0; sink->take_record && i < count; i++) {
		const struct record record = record_from_ring(record_at(stream, records, i),
							      i ? 0 : lost);

		sink->take_record(sink->context, stream->source, &record);
	}
	return sink->writer ? writer_add_batch(sink->writer, stream->source, records, count, lost) :
			      0;
}

static bool has_ended(const struct stream *stream)
{
	return stream->ring.ended && stream->ring.position == stream->ring.head;
}

/*
 * The record that closes a session may come just after a tick. Totals run on, so leaving that
 * tick's record out joins the sliver to the sample before it. A stream's first record stays.
 */
static int pass_final_records(struct drain *drain, struct stream *stream, const void *records,
			      size_t count)
{
	const struct soctap_record *last = record_at(stream, records, count - 1);
	const uint64_t sliver_ns = drain->session->status.interval_ns / 2;
	size_t kept = count - 1;

	while (kept > (stream->records ? 0 : 1) &&
	       last->time_ns - record_at(stream, records, kept - 1)->time_ns < sliver_ns)
		kept--;
	if (kept && pass_records(drain, stream, records, kept))
		return -1;
	return pass_records(drain, stream, last, 1);
}

static int pass_batch(struct drain *drain, struct stream *stream)
{
	struct ring_reader *ring = &stream->ring;
	uint64_t first = ring->position;
	size_t count;

	/* This is read before the head, which is final only if the ring had ended by then. */
	ring->ended = stream->items->has_ended;
	count = shared_ring_read(stream->items, &first, drain->batch, ring->limit);
	ring->lost += first - ring->position;
	ring->position = first + count;
	ring->head = shared_ring_head(stream->items);
	if (!count)
		return 0;
	if (!stream->owner)
		return pass_marks(drain, drain->batch, count);
	if (!stream->is_polled && has_ended(stream))
		return pass_final_records(drain, stream, drain->batch, count);
	return pass_records(drain, stream, drain->batch, count);
}

/* Takes one batch from each ring of the polled sources, or of the others. The marks come first. */
static int pull(struct drain *drain, bool polled)
{
	if (!polled && pass_batch(drain, drain->marks))
		return -1;
	for_each_stream(stream, drain) {
		if (stream->is_polled == polled && pass_batch(drain, stream))
			return -1;
	}
	return 0;
}

/* It aims at the first heads that it sees, so that a fast ring cannot hold it for ever. */
static int empty_rings(struct drain *drain, bool polled)
{
	bool behind = true;

	for (bool first = true; behind; first = false) {
		if (pull(drain, polled))
			return -1;
		behind = false;
		for (struct stream *stream = drain->streams; stream <= drain->marks; stream++) {
			if (first)
				stream->goal = stream->ring.head;
			behind |= stream->is_polled == polled &&
				  stream->ring.position < stream->goal;
		}
	}
	return 0;
}

int drain_ticked(struct drain *drain)
{
	int state;

	if (empty_rings(drain, false))
		return -1;
	/* The module's ring of marks ends with the session, so only then is there news of its state. */
	if (!drain->marks->mapped || !drain->marks->ring.ended)
		return 0;
	state = module_pull(&drain->session->module, NULL, 0, NULL, NULL);
	drain->state = state < 0 ? drain->state : (enum soctap_state)state;
	return MIN(state, 0);
}

int drain_polled(struct drain *drain)
{
	return empty_rings(drain, true);
}

/* With no record at its end, a capture of that source alone would pass for a shorter, whole one. */
int drain_close_hung(struct drain *drain, struct stream *stream, uint64_t end_ns, bool broke_off,
		     uint64_t *gap_ns)
{
	struct soctap_record *last = stream->last;

	*gap_ns = 0;
	if (stream->records && has_ended(stream) && !broke_off)
		return 0;
	if (!last->time_ns) {
		last->time_ns = drain->start_ns;
		if (pass_records(drain, stream, last, 1))
			return -1;
	}
	if (end_ns <= last->time_ns)
		return 0;
	*gap_ns = end_ns - last->time_ns;
	last->gap_ns[stream->owner->ops->hang_gap] += *gap_ns;
	last->time_ns = end_ns;
	return pass_records(drain, stream, last, 1);
}

uint64_t drain_samples(const struct drain *drain)
{
	uint64_t records = 1;

	for_each_stream(stream, drain)
		records = MAX(records, stream->is_polled ? 0 : stream->records);
	return records - 1;
}

uint64_t drain_period_ns(const struct drain *drain)
{
	const struct module_status *status = &drain->session->status;
	const uint64_t longest_ns = drain->marks->ring.head ? MARKED_PERIOD_NS : MAX_PERIOD_NS;
	const uint64_t burst_ns = status->interval_ns * BURST_BYTES / drain->tick_bytes;

	return MIN(MIN(MAX(burst_ns, MIN_PERIOD_NS), longest_ns),
		   status->slots * status->interval_ns / DRAINS_PER_SPAN);
}
