/* SPDX-License-Identifier: GPL-2.0 */
/* What the programs that generate captures share. */
#ifndef TOOLS_BENCHMARKS_GENERATE_H
#define TOOLS_BENCHMARKS_GENERATE_H

#include "base/text.h"
#include "capture/description.h"

static inline void add_counter(struct source *source, const char *label, uint64_t config)
{
	struct counter counter = { .config = config, .instances = 1 };

	text_copy(counter.label, sizeof(counter.label), label);
	source_add_counter(source, &counter);
}

#endif
