// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "metrics/regions.h"

#define MAX_NAMES 8
#define MAX_NAME_LETTERS 3
#define DIGITS "0123456789"

/* Whether the number at @at is a part of a short name, as in q4 or fp16, and no count. */
static bool is_in_name(const char *text, const char *at)
{
	size_t letters = 0;

	for (; at > text && isalpha((unsigned char)at[-1]); at--)
		letters++;
	return letters && letters <= MAX_NAME_LETTERS;
}

struct mark_text region_phase(const char *text)
{
	struct mark_text phase = { "" };

	for (const char *at = text; *at;) {
		const size_t digits = strspn(at, DIGITS);

		if (digits && !is_in_name(text, at))
			text_append(phase.text, sizeof(phase.text), "#");
		else
			text_append(phase.text, sizeof(phase.text), "%.*s",
				    (int)(digits ?: strcspn(at, DIGITS)), at);
		at += digits ?: strcspn(at, DIGITS);
	}
	return phase;
}

bool region_has_name(const char *text, const char *name)
{
	for (; *name; name++) {
		const size_t digits = *name == '#' ? strspn(text, DIGITS) : 0;

		if (!digits && *text != *name)
			return false;
		text += digits ?: 1;
	}
	return !*text;
}

void regions_open(struct region_cursor *cursor, const struct capture *capture, const char *name)
{
	*cursor = (struct region_cursor){ .chunks = capture_chunks(capture),
					  .name = name,
					  .is_own = region_is_own(&capture->description, name) };
}

int regions_next(struct region_cursor *cursor)
{
	struct mark mark, begin = { .kind = MARK_INSTANT };
	int found;

	while ((found = marks_next(&cursor->chunks, &mark)) > 0) {
		/* The lost marks may have ended the region, and begun another. */
		if (begin.kind == MARK_BEGIN && mark.lost && !cursor->is_own) {
			cursor->broken++;
			begin.kind = MARK_INSTANT;
		}
		if (mark.kind == MARK_BEGIN && region_has_name(mark.text, cursor->name)) {
			cursor->unended += begin.kind == MARK_BEGIN;
			begin = mark;
		} else if (mark.kind == MARK_END && begin.kind == MARK_BEGIN &&
			   !strcmp(mark.text, begin.text)) {
			cursor->region = (struct region){ begin.time_ns, mark.time_ns };
			if (mark.time_ns > begin.time_ns)
				return 1;
			begin.kind = MARK_INSTANT;
		} else if (mark.kind == MARK_END && cursor->unended &&
			   strcmp(mark.text, cursor->name) != 0 &&
			   region_has_name(mark.text, cursor->name)) {
			return fail(
				"the regions '%s' overlap, so they make no one span; name one of them, or give --by region alone",
				cursor->name);
		}
	}
	cursor->unended += begin.kind == MARK_BEGIN;
	return found;
}

void regions_warn(const struct region_cursor *cursor)
{
	if (cursor->unended)
		warning("%zu of the regions '%s' never ended, and so do not count", cursor->unended,
			cursor->name);
	if (cursor->broken)
		warning("marks were lost inside %zu of the regions '%s', and so those do not count",
			cursor->broken, cursor->name);
}

void regions_close(struct region_cursor *cursor)
{
	chunk_cursor_free(&cursor->chunks);
}

int regions_find(struct regions *regions, const struct capture *capture, const char *text)
{
	struct region_cursor cursor;
	int found;

	*regions = (struct regions){ 0 };
	regions_open(&cursor, capture, text);
	while ((found = regions_next(&cursor)) > 0) {
		if (regions->count == MAX_LAUNCHES) {
			found = fail("it has more than the limit of %d regions", MAX_LAUNCHES);
			break;
		}
		regions->list = array_grow(regions->list, regions->count, sizeof(struct region));
		regions->list[regions->count++] = cursor.region;
	}
	regions_warn(&cursor);
	regions_close(&cursor);
	return found;
}

int regions_name(const struct capture *capture, char *names, size_t size, char first[MARK_SIZE])
{
	struct chunk_cursor cursor = capture_chunks(capture);
	char seen[MAX_NAMES][MARK_SIZE] = { "" };
	int count = 0, found = 0;
	struct mark mark;

	*names = '\0';
	while (count < MAX_NAMES && (found = marks_next(&cursor, &mark)) > 0) {
		bool is_new = mark.kind == MARK_BEGIN &&
			      !text_in_list(IDLE_REGION "," RESTORE_REGION, mark.text);

		for (int i = 0; i < count; i++)
			is_new &= strcmp(seen[i], mark.text) != 0;
		if (!is_new)
			continue;
		text_append(names, size, "%s'%s'", count ? ", " : "", mark.text);
		text_copy(seen[count++], MARK_SIZE, mark.text);
	}
	text_copy(first, MARK_SIZE, seen[0]);
	chunk_cursor_free(&cursor);
	return found < 0 ? -1 : count;
}

/* @found is what samples_next() last returned, so a sample is waiting if it is positive. */
struct region_reader {
	struct sample_cursor cursor;
	int found;
	uint64_t reached_ns;
};

/* Returns whether the region has the samples that its edges ask for. */
static bool take_region(struct region_reader *reader, struct region region, enum region_edges edges,
			struct tally *tally)
{
	const struct sample *sample = &reader->cursor.sample;
	bool began = reader->reached_ns ||
		     (reader->found > 0 && sample->start_ns <= region.start_ns);

	while (reader->found > 0 && sample->start_ns < region.end_ns) {
		bool is_inside = sample->start_ns >= region.start_ns &&
				 sample->end_ns <= region.end_ns;

		if (edges == EDGES_INSIDE ? is_inside : sample->end_ns > region.start_ns)
			tally_add_sample(tally, sample, reader->cursor.codec.columns);
		reader->reached_ns = sample->end_ns;
		reader->found = samples_next(&reader->cursor);
	}
	return edges == EDGES_OUTSIDE ? began && reader->reached_ns >= region.end_ns :
					tally->samples > 0;
}

int regions_tally(const struct regions *regions, struct capture *capture, size_t source,
		  struct window *sum, size_t *counted)
{
	const struct description *description = &capture->description;
	struct region_reader reader = { 0 };
	struct window one;
	struct tally *tally;

	*counted = 0;
	window_init(&one, description);
	tally = &one.tallies[source];
	samples_open(&reader.cursor, capture, source);
	reader.found = samples_next(&reader.cursor);
	for (size_t i = 0; i < regions->count; i++) {
		window_clear(&one, description);
		if (!take_region(&reader, regions->list[i], regions->edges, tally) ||
		    tally_counted_ns(tally) < tally->covered_ns)
			continue;
		window_add(sum, &one, description);
		++*counted;
	}
	samples_close(&reader.cursor);
	window_free(&one, description);
	return MIN(reader.found, 0);
}
