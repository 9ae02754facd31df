// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "view/feed_marks.h"

/* This is half of the feed's queue, so that marks never cost a line its metrics. */
#define MAX_BYTES (1 << 19)
/* A mark's keys and time take less than this, and JSON may need six bytes for one of its text. */
#define BYTES_PER_MARK 96
#define BYTES_PER_CHARACTER 6

static size_t bytes_of(const struct mark *mark)
{
	return BYTES_PER_MARK + BYTES_PER_CHARACTER * strlen(mark->text);
}

void feed_marks_add(struct feed_marks *marks, const struct mark *mark)
{
	marks->lost += mark->lost;
	if (marks->bytes + bytes_of(mark) > MAX_BYTES) {
		marks->lost++;
		return;
	}
	/* Only the pages that are used take memory. */
	if (!marks->list)
		marks->list = xcalloc(MAX_BYTES / BYTES_PER_MARK, sizeof(*mark));
	marks->list[marks->count] = *mark;
	marks->list[marks->count++].lost = marks->lost;
	marks->bytes += bytes_of(mark);
	marks->lost = 0;
}

size_t feed_marks_before(const struct feed_marks *marks, uint64_t ns)
{
	size_t count = 0;

	while (count < marks->count && marks->list[count].time_ns < ns)
		count++;
	return count;
}

void feed_marks_remove(struct feed_marks *marks, size_t count, bool were_sent)
{
	uint64_t *lost = count < marks->count ? &marks->list[count].lost : &marks->lost;

	if (!count)
		return;
	for (size_t i = 0; i < count; i++) {
		marks->bytes -= bytes_of(&marks->list[i]);
		*lost += were_sent ? 0 : marks->list[i].lost + 1;
	}
	marks->count -= count;
	memmove(marks->list, marks->list + count, marks->count * sizeof(*marks->list));
}

void feed_marks_free(struct feed_marks *marks)
{
	free(marks->list);
}
