/* SPDX-License-Identifier: GPL-2.0 */
/* cmocka, and what the units share. */
#ifndef TESTS_UNIT_SUPPORT_H
#define TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* cmocka has a fail() of its own. */
#undef fail
#include <cmocka.h>

#include "capture/reader.h"
#include "capture/writer.h"

/* cmocka's assert_float_equal() rounds to float. */
#define assert_near(actual, expected, tolerance) \
	check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

#define assert_error(text) assert_non_null(strstr(error_text(), text))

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
