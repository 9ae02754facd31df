// SPDX-License-Identifier: GPL-2.0
/* One pass cuts the span at every mark, and adds each piece to the regions that are open. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "metrics/occurrences.h"
#include "metrics/region_sum.h"
#include "metrics/walk.h"

/* A slot that is not open remembers its last occurrence, which the next may follow. */
struct slot {
	struct occurrence occurrence;
	bool is_open;
};

/* @found is what marks_next() last returned, so @mark is waiting if it is positive. */
struct occurrence_walk {
	const struct occurrence_sink *sink;
	const struct capture *capture;
	const struct window *span;
	struct chunk_cursor cursor;
	struct mark mark;
	int found;
	size_t nr_slots;
	struct slot *slots;
};

#define for_each_slot(each, walk)                                                             \
	for (struct slot * (each) = (walk)->slots; (each) < (walk)->slots + (walk)->nr_slots; \
	     (each)++)

void occurrence_add(struct window *sum, const struct occurrence *occurrence,
		    const struct description *description)
{
	if (occurrence->follows)
		region_bridge(sum, occurrence->pause_ns, description);
	window_add(sum, &occurrence->counts, description);
}

static void read_mark(struct occurrence_walk *walk)
{
	struct mark *mark = &walk->mark;

	do {
		walk->found = marks_next(&walk->cursor, mark);
	} while (walk->found > 0 && mark->kind == MARK_INSTANT && !mark->lost);
	mark->time_ns = capture_relative_ns(walk->capture, mark->time_ns);
}

static uint64_t length_of(const struct occurrence *occurrence)
{
	return occurrence->end_ns - occurrence->start_ns;
}

static struct mark_text name_of(const struct occurrence_walk *walk, const char *text)
{
	struct mark_text name;

	if (walk->sink->by_phase)
		return region_phase(text);
	text_copy(name.text, sizeof(name.text), text);
	return name;
}

static void note_unmatched(const struct occurrence_walk *walk, const char *name)
{
	if (walk->sink->unmatched)
		walk->sink->unmatched(walk->sink->context, name);
}

static void abandon(const struct occurrence_walk *walk, struct slot *slot)
{
	if (slot->is_open && length_of(&slot->occurrence))
		note_unmatched(walk, slot->occurrence.name.text);
	slot->is_open = false;
	slot->occurrence.start_ns = slot->occurrence.end_ns;
}

static struct slot *open_slot(const struct occurrence_walk *walk, const char *text)
{
	for_each_slot(slot, walk) {
		if (slot->is_open && !strcmp(slot->occurrence.text.text, text))
			return slot;
	}
	return NULL;
}

static bool can_be_followed(const struct slot *slot, uint64_t now_ns)
{
	const struct occurrence *last = &slot->occurrence;

	return !slot->is_open && now_ns >= last->end_ns &&
	       region_is_followed(length_of(last), now_ns - last->end_ns);
}

/*
 * Prefers the slot of an occurrence that the new one follows. If all are open, their ends may never
 * come, so the last gives way: the first are most likely the long phases around the rest.
 */
static struct slot *choose_slot(struct occurrence_walk *walk, const char *name, uint64_t now_ns)
{
	struct slot *spare = NULL, *closed = NULL;

	for_each_slot(slot, walk) {
		if (can_be_followed(slot, now_ns) && !strcmp(slot->occurrence.name.text, name))
			return slot;
		if (!slot->is_open)
			*(can_be_followed(slot, now_ns) ? &closed : &spare) = slot;
	}
	if (!spare && walk->nr_slots < MAX_OPEN_REGIONS) {
		spare = &walk->slots[walk->nr_slots++];
		window_init(&spare->occurrence.counts, &walk->capture->description);
	}
	spare = spare ?: closed ?: &walk->slots[walk->nr_slots - 1];
	abandon(walk, spare);
	return spare;
}

static void begin(struct occurrence_walk *walk, const char *text, uint64_t now_ns)
{
	const struct mark_text name = name_of(walk, text);
	struct slot *slot = choose_slot(walk, name.text, now_ns);
	struct occurrence *occurrence = &slot->occurrence;

	occurrence->follows = can_be_followed(slot, now_ns);
	occurrence->pause_ns = occurrence->follows ? now_ns - occurrence->end_ns : 0;
	occurrence->start_ns = occurrence->end_ns = now_ns;
	occurrence->name = name;
	text_copy(occurrence->text.text, MARK_SIZE, text);
	window_clear(&occurrence->counts, &walk->capture->description);
	if (!occurrence->follows)
		occurrence->counts.end_ns = 0;
	occurrence->counts.start_ns = occurrence->counts.end_ns;
	slot->is_open = true;
}

/* Marks from several CPUs may be a little out of order, so the walk's own time @now_ns is used. */
static int take_mark(struct occurrence_walk *walk, const struct mark *mark, uint64_t now_ns)
{
	struct slot *slot = open_slot(walk, mark->text);

	if (mark->kind == MARK_BEGIN) {
		if (slot)
			abandon(walk, slot);
		begin(walk, mark->text, now_ns);
		return 0;
	}
	if (!slot) {
		if (mark->time_ns >= walk->span->start_ns && mark->time_ns <= walk->span->end_ns)
			note_unmatched(walk, name_of(walk, mark->text).text);
		return 0;
	}
	slot->is_open = false;
	return length_of(&slot->occurrence) ?
		       walk->sink->take(walk->sink->context, &slot->occurrence) :
		       0;
}

/* The lost marks may have ended any region, and begun another. */
static void abandon_after_loss(const struct occurrence_walk *walk)
{
	for_each_slot(slot, walk) {
		if (!region_is_own(&walk->capture->description, slot->occurrence.text.text))
			abandon(walk, slot);
	}
}

static int take_marks_until(struct occurrence_walk *walk, uint64_t ns)
{
	for (; walk->found > 0 && walk->mark.time_ns <= ns; read_mark(walk)) {
		if (walk->mark.lost)
			abandon_after_loss(walk);
		if (walk->mark.kind != MARK_INSTANT &&
		    take_mark(walk, &walk->mark, MIN(ns, walk->span->end_ns)))
			return -1;
	}
	return MIN(walk->found, 0);
}

static uint64_t next_edge(void *context, uint64_t start_ns)
{
	const struct occurrence_walk *walk = context;
	uint64_t edge_ns = walk->found > 0 ? walk->mark.time_ns : UINT64_MAX;

	for_each_slot(slot, walk) {
		if (slot->is_open)
			edge_ns = MIN(edge_ns,
				      region_next_edge(&slot->occurrence.counts,
						       &walk->capture->description, start_ns));
	}
	return edge_ns;
}

static int take_piece(void *context, const struct window *piece)
{
	struct occurrence_walk *walk = context;

	for_each_slot(slot, walk) {
		struct occurrence *occurrence = &slot->occurrence;

		if (!slot->is_open)
			continue;
		if (!length_of(occurrence) && walk->sink->begin)
			walk->sink->begin(walk->sink->context, occurrence->name.text);
		region_add_piece(&occurrence->counts, piece, &walk->capture->description);
		occurrence->end_ns = piece->end_ns;
	}
	return take_marks_until(walk, piece->end_ns);
}

int occurrences_walk(struct capture *capture, const struct window *span,
		     const struct occurrence_sink *sink)
{
	struct occurrence_walk walk = { sink, capture, span, .cursor = capture_chunks(capture) };
	const struct window_sink pieces = { { .next = next_edge }, take_piece, &walk };
	int err;

	walk.slots = xcalloc(MAX_OPEN_REGIONS, sizeof(*walk.slots));
	read_mark(&walk);
	err = take_marks_until(&walk, span->start_ns);
	if (!err && walk.found)
		err = windows_walk(capture, span->start_ns, span->end_ns, &pieces, 1, NULL);
	/* A region counts only if it ends, which it may do after the span. */
	if (!err)
		err = take_marks_until(&walk, UINT64_MAX);
	for_each_slot(slot, &walk) {
		abandon(&walk, slot);
		window_free(&slot->occurrence.counts, &capture->description);
	}
	free(walk.slots);
	chunk_cursor_free(&walk.cursor);
	return err;
}
