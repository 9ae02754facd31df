// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/stretches.h"
#include "base/alloc.h"

/* Joining many at once keeps the work for each added stretch small. */
#define JOINED_AT_ONCE (MAX_STRETCHES / 10)

static uint64_t pause_before(const struct stretch *stretch)
{
	return stretch->start_ns - MIN(stretch[-1].end_ns, stretch->start_ns);
}

/* Returns the new count. Of equal pauses, the earliest go. */
static size_t join_nearest(struct stretch *list, size_t count)
{
	uint64_t *pauses = xcalloc(count - 1, sizeof(*pauses)), longest_ns;
	size_t kept = 1, nr_equal = 0;

	for (size_t i = 1; i < count; i++)
		pauses[i - 1] = pause_before(&list[i]);
	qsort(pauses, count - 1, sizeof(*pauses), compare_u64);
	longest_ns = pauses[JOINED_AT_ONCE - 1];
	for (size_t i = 0; i < JOINED_AT_ONCE; i++)
		nr_equal += pauses[i] == longest_ns;
	free(pauses);

	for (size_t i = 1; i < count; i++) {
		uint64_t pause_ns;

		list[kept] = list[i];
		pause_ns = pause_before(&list[kept]);
		if (pause_ns > longest_ns || (pause_ns == longest_ns && !nr_equal)) {
			kept++;
			continue;
		}
		nr_equal -= pause_ns == longest_ns;
		list[kept - 1].end_ns = list[kept].end_ns;
	}
	return kept;
}

struct stretch *stretches_append(struct stretch *list, size_t *count, struct stretch next)
{
	if (*count == MAX_STRETCHES)
		*count = join_nearest(list, *count);
	list = array_grow(list, *count, sizeof(*list));
	list[(*count)++] = next;
	return list;
}
