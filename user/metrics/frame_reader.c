// SPDX-License-Identifier: GPL-2.0
#include "metrics/frame_reader.h"

static bool is_silence(const struct sample *sample)
{
	return !sample->counts[0] && !sample->lost && !sample_has_gap(sample);
}

/* Like samples_next(), but it joins all samples of a frame into one, and judges that. */
static int read_whole_frame(struct sample_cursor *cursor, struct pacing *pacing,
			    struct judged_frame *frame)
{
	struct sample *sample = &cursor->sample;
	struct sample silence = { .counts = sample->counts };
	int found;

	while ((found = samples_next(cursor)) > 0 && is_silence(sample)) {
		if (!silence.end_ns)
			silence.start_ns = sample->start_ns;
		silence.end_ns = sample->end_ns;
	}
	if (found < 0 || (!found && !silence.end_ns))
		return found;
	if (!found) {
		*sample = silence;
		sample->counts[0] = 0;
	} else if (silence.end_ns) {
		/* Silence that leads into a gap belongs to no known frame, so it joins the gap. */
		if (sample_has_gap(sample))
			sample->gap_ns[GAP_UNSCHEDULED] += sample->start_ns - silence.start_ns;
		sample->start_ns = silence.start_ns;
	}
	*frame = pacing_judge(pacing, sample);
	/* A frame that never came lasted at least to the end. */
	if (!found)
		frame->length_ns = silence.end_ns - silence.start_ns;
	return 1;
}

static struct read_frame *ring_at(struct frame_reader *reader, uint64_t index)
{
	return &reader->ring[index % ARRAY_SIZE(reader->ring)];
}

static void read_ahead(struct frame_reader *reader)
{
	while (reader->found > 0 && reader->read - reader->next < ARRAY_SIZE(reader->ring)) {
		struct read_frame *frame = ring_at(reader, reader->read);

		reader->found = read_whole_frame(&reader->cursor, &reader->pacing, &frame->judged);
		if (reader->found <= 0)
			return;
		frame->sample = reader->cursor.sample;
		frame->count = frame->sample.counts[0];
		reader->read++;
	}
}

void frames_open(struct frame_reader *reader, struct capture *capture, size_t source)
{
	*reader = (struct frame_reader){ .found = 1 };
	samples_open(&reader->cursor, capture, source);
}

int frames_next(struct frame_reader *reader)
{
	struct read_frame *frame = &reader->frame;
	struct frames_ahead ahead = { 0 };

	read_ahead(reader);
	if (reader->found < 0 || reader->next == reader->read)
		return reader->found;
	*frame = *ring_at(reader, reader->next++);
	/* All frames point to the cursor's counts, which it does not need until the next call. */
	frame->sample.counts[0] = frame->count;
	for (uint64_t later = reader->next; later < reader->read; later++) {
		if (!frames_ahead_add(&ahead, &ring_at(reader, later)->judged))
			break;
	}
	hitch_judge(&reader->hitches, &frame->judged, &ahead);
	return 1;
}

void frames_close(struct frame_reader *reader)
{
	samples_close(&reader->cursor);
}
