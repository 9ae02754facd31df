/* SPDX-License-Identifier: GPL-2.0 */
/* What the programs that generate captures share. */
#ifndef TOOLS_BENCHMARKS_GENERATE_H
#define TOOLS_BENCHMARKS_GENERATE_H

#include "base/text.h"
#include "capture/description.h"

#define G715_ID 0xb8a20004

/* It has no sources yet. The DSU's width is given, since random counts would show any. */
static inline struct description emulated_g715(const char *origin)
{
	struct description description = {
		.emulated = true,
		.dsu_beat = { DSU_DEFAULT_BEAT_BYTES, BEAT_GIVEN },
		.gpu = { .id = G715_ID, .core_mask = 0x7f, .l2_slices = 4, .bus_bytes = 32 },
	};

	text_copy(description.origin, sizeof(description.origin), origin);
	return description;
}

static inline void add_counter(struct source *source, const char *label, uint64_t config)
{
	struct counter counter = { .config = config, .instances = 1 };

	text_copy(counter.label, sizeof(counter.label), label);
	source_add_counter(source, &counter);
}

#endif
