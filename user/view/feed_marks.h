/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The marks that wait for a line of the live feed. A mark comes at once, but its window may end
 * much later.
 */
#ifndef VIEW_FEED_MARKS_H
#define VIEW_FEED_MARKS_H

#include "capture/sample.h"

/*
 * It starts zeroed.
 *
 * @list:  @count marks, oldest first
 * @bytes: the most that they can take in a line
 * @lost:  the marks that were lost after the newest one
 */
struct feed_marks {
	struct mark *list;
	size_t count, bytes;
	uint64_t lost;
};

/* If so many wait that their line could not be queued, @mark is counted as lost. */
void feed_marks_add(struct feed_marks *marks, const struct mark *mark);
/* Gives how many of the first ones are older than @ns. */
size_t feed_marks_before(const struct feed_marks *marks, uint64_t ns);
/* Removes the first @count. Unless they @were_sent, the next mark counts them as lost. */
void feed_marks_remove(struct feed_marks *marks, size_t count, bool were_sent);
void feed_marks_free(struct feed_marks *marks);

#endif
