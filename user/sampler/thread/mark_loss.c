// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "include/soctap.h"
#include "sampler/ring_reader.h"
#include "sampler/thread/mark_loss.h"

/* No program drops this many, and the limit keeps a wrong notice from overflowing the totals. */
#define MAX_LOST UINT32_MAX

_Static_assert(SOCTAP_MAX_TEXT == SOCTAP_MAX_MARK, "the header cuts a text where the module does");

bool mark_tells_loss(const struct soctap_mark *mark, uint64_t start_ns, uint64_t *lost)
{
	static const char prefix[] = "\0" SOCTAP_LOSS_WORD " ";
	char text[SOCTAP_MAX_MARK + 1] = "", *rest;
	uint64_t count, age_us;

	if (mark->kind == MARK_LOSS_NOTICE) {
		*lost += mark->time_ns;
		return true;
	}
	memcpy(text, mark->text, MIN(mark->length, SOCTAP_MAX_MARK));
	if (memcmp(text, prefix, sizeof(prefix) - 1) != 0)
		return false;
	count = strtoull(text + sizeof(prefix) - 1, &rest, 10);
	age_us = strtoull(rest, NULL, 10);
	if (mark->time_ns > start_ns && age_us < (mark->time_ns - start_ns) / NS_PER_US)
		*lost += MIN(count, MAX_LOST);
	return true;
}
