/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The marks of run and stat -r, which write regions of their own beside the marks that reach every
 * recording. They write theirs some time after the moment that they mark, and a capture's marks
 * are in the order of time. So the others' marks wait here until then.
 */
#ifndef CLI_OWN_MARKS_H
#define CLI_OWN_MARKS_H

#include "capture/writer.h"

/*
 * @waiting: @count marks, oldest first
 * @own_ns:  the time of our own last mark
 * @failed:  a mark could not be written
 */
struct own_marks {
	struct writer *writer;
	const struct description *description;
	struct mark *waiting;
	size_t count;
	uint64_t own_ns;
	bool failed;
};

/* A sink's take_mark(), whose context is the struct own_marks. */
void own_marks_take_other(void *context, const struct mark *mark);
/* Writes one of our own, after the waiting ones that are older. */
int own_marks_add(struct own_marks *marks, uint64_t time_ns, enum mark_kind kind, const char *text);
/* Writes all that wait. */
int own_marks_flush(struct own_marks *marks);
void own_marks_free(struct own_marks *marks);

#endif
