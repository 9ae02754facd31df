// SPDX-License-Identifier: GPL-2.0
#include "base/error.h"
#include "metrics/region_sum.h"
#include "metrics/span.h"

void span_open(struct span_cursor *cursor, const struct capture *capture, const struct span *span)
{
	*cursor = (struct span_cursor){ .capture = capture, .span = *span };
	if (span->region)
		regions_open(&cursor->regions, capture, span->region);
}

static int take_stretch(struct span_cursor *cursor, uint64_t start_ns, uint64_t end_ns)
{
	cursor->follows = region_is_followed(cursor->end_ns - cursor->start_ns,
					     start_ns - cursor->end_ns);
	cursor->start_ns = start_ns;
	cursor->end_ns = end_ns;
	cursor->count++;
	return 1;
}

int span_next(struct span_cursor *cursor)
{
	const struct region *region = &cursor->regions.region;
	const struct span *span = &cursor->span;
	int found;

	if (!span->region)
		return cursor->count ? 0 : take_stretch(cursor, span->start_ns, span->end_ns);
	while ((found = regions_next(&cursor->regions)) > 0) {
		/* Marks from several CPUs may be a little out of order, but stretches must not be. */
		const uint64_t least_ns = MAX(span->start_ns, cursor->end_ns);
		const uint64_t start_ns =
			MAX(capture_relative_ns(cursor->capture, region->start_ns), least_ns);
		const uint64_t end_ns = MIN(capture_relative_ns(cursor->capture, region->end_ns),
					    span->end_ns);

		if (start_ns < end_ns)
			return take_stretch(cursor, start_ns, end_ns);
	}
	return found;
}

void span_close(struct span_cursor *cursor)
{
	regions_close(&cursor->regions);
}

static int fail_no_region(const struct capture *capture, const char *region)
{
	char names[512], first[MARK_SIZE];

	if (regions_name(capture, names, sizeof(names), first) <= 0)
		return fail("there is no region '%s', nor any other; mark one with soctap mark",
			    region);
	return fail("there is no whole region '%s' in this time; the capture has %s", region,
		    names);
}

int span_measure(const struct span *span, const struct capture *capture, uint64_t *length_ns,
		 uint64_t *count)
{
	struct span_cursor cursor;
	int found;

	*length_ns = 0;
	span_open(&cursor, capture, span);
	while ((found = span_next(&cursor)) > 0)
		*length_ns += cursor.end_ns - cursor.start_ns;
	*count = cursor.count;
	if (!found)
		regions_warn(&cursor.regions);
	span_close(&cursor);
	return found || *count ? found : fail_no_region(capture, span->region);
}
