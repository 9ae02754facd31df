/* SPDX-License-Identifier: GPL-2.0 */
/* Where a recording's records go: into a capture, to a follower who sees them as they come, or both. */
#ifndef RECORD_SINK_H
#define RECORD_SINK_H

#include "capture/writer.h"

/*
 * Any of the first three may be NULL. The two functions get @context. If there is a @take_mark, the
 * writer gets no marks.
 */
struct record_sink {
	struct writer *writer;
	void (*take_record)(void *context, size_t source, const struct record *record);
	void (*take_mark)(void *context, const struct mark *mark);
	void *context;
};

/* The @take_mark of a capture that is to have none of the marks that come. */
static inline void drop_mark(void *context __maybe_unused, const struct mark *mark __maybe_unused)
{
}

/* A source that has had no record for this long has stalled. */
static inline uint64_t stall_ns(uint64_t interval_ns)
{
	return 2 * interval_ns + 500 * NS_PER_MS;
}

#endif
