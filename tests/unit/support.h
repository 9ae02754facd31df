/* SPDX-License-Identifier: GPL-2.0 */
/* What the units of the tool share. */
#ifndef TESTS_UNIT_SUPPORT_H
#define TESTS_UNIT_SUPPORT_H

#include "capture/reader.h"
#include "capture/writer.h"
#include "check.h"

/* A seeded sequence: each call advances *@state. */
uint64_t next_random(uint64_t *state);

/* A capture that is being written to a temporary file. */
struct draft {
	struct description description;
	int fd;
	struct writer *writer;
};

/* Adds a source of @columns counters, with configs from 0 up. */
void draft_add_source(struct draft *draft, enum source_kind kind, uint32_t columns);
void draft_begin(struct draft *draft);
/* Ends the draft, and opens it for reading. */
struct capture *draft_finish(struct draft *draft);

#endif
