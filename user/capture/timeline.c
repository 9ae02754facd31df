// SPDX-License-Identifier: GPL-2.0
#include "base/error.h"
#include "capture/timeline.h"

static bool read_snapshot(struct timeline *timeline, struct clock_snapshot *snapshot)
{
	struct chunk_cursor *cursor = &timeline->cursor;

	while (chunk_find(cursor, CHUNK_CLOCKS, 0) > 0) {
		if (cursor->size < CLOCKS_SIZE)
			continue;
		*snapshot = (struct clock_snapshot){ get_u64(cursor->payload),
						     get_u64(cursor->payload + 8),
						     get_u64(cursor->payload + 16),
						     get_u64(cursor->payload + 24) };
		return true;
	}
	return false;
}

static bool start_over(struct timeline *timeline)
{
	chunk_cursor_free(&timeline->cursor);
	timeline->cursor = capture_chunks(timeline->capture);
	timeline->is_first = true;
	if (!read_snapshot(timeline, &timeline->current))
		return false;
	timeline->has_next = read_snapshot(timeline, &timeline->next);
	return true;
}

int timeline_open(struct timeline *timeline, const struct capture *capture, enum time_base base)
{
	*timeline = (struct timeline){ .capture = capture, .base = base };
	if (base == TIME_BASE_RELATIVE || start_over(timeline))
		return 0;
	return fail(
		"--time %s needs the clocks of a recording, and this file has none; leave --time out",
		time_base_name(base));
}

int timeline_check(const struct capture *capture, enum time_base base)
{
	struct timeline timeline;
	int err = timeline_open(&timeline, capture, base);

	timeline_close(&timeline);
	return err;
}

uint64_t timeline_convert(struct timeline *timeline, uint64_t ns)
{
	if (timeline->base == TIME_BASE_RELATIVE)
		return ns;
	ns += timeline->capture->start_ns;
	if (ns < timeline->current.boottime_ns && !timeline->is_first)
		start_over(timeline);
	while (timeline->has_next && timeline->next.boottime_ns <= ns) {
		timeline->current = timeline->next;
		timeline->is_first = false;
		timeline->has_next = read_snapshot(timeline, &timeline->next);
	}
	return clock_convert(ns, timeline->base, &timeline->current,
			     timeline->has_next ? &timeline->next : NULL);
}

void timeline_close(struct timeline *timeline)
{
	chunk_cursor_free(&timeline->cursor);
	*timeline = (struct timeline){ 0 };
}
