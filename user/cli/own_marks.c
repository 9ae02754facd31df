// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "cli/own_marks.h"

/* Beyond this they are written out of turn, so that the memory is bounded. */
#define MAX_WAITING 65536

static int write_until(struct own_marks *marks, uint64_t time_ns)
{
	size_t done = 0;

	while (done < marks->count && marks->waiting[done].time_ns <= time_ns)
		marks->failed |= writer_add_mark(marks->writer, &marks->waiting[done++]) != 0;
	marks->count -= done;
	if (done)
		memmove(marks->waiting, marks->waiting + done, marks->count * sizeof(struct mark));
	return marks->failed ? -1 : 0;
}

int own_marks_flush(struct own_marks *marks)
{
	return write_until(marks, UINT64_MAX);
}

void own_marks_take_other(void *context, const struct mark *mark)
{
	struct own_marks *marks = context;

	if (marks->count == MAX_WAITING)
		own_marks_flush(marks);
	/* Only the pages that are used take memory. */
	if (!marks->waiting)
		marks->waiting = xcalloc(MAX_WAITING, sizeof(*mark));
	marks->waiting[marks->count] = *mark;
	/* A direct recording's mark may reach us after one of our own that is newer. */
	marks->waiting[marks->count].time_ns = MAX(mark->time_ns, marks->own_ns);
	/* It must not pass for the beginning or the end of a launch or a run. */
	if (region_is_own(marks->description, mark->text))
		marks->waiting[marks->count].kind = MARK_INSTANT;
	marks->count++;
}

int own_marks_add(struct own_marks *marks, uint64_t time_ns, enum mark_kind kind, const char *text)
{
	struct mark mark = { .time_ns = time_ns, .kind = kind };

	text_copy(mark.text, sizeof(mark.text), text);
	marks->own_ns = time_ns;
	return write_until(marks, time_ns) ?: writer_add_mark(marks->writer, &mark);
}

void own_marks_free(struct own_marks *marks)
{
	free(marks->waiting);
}
