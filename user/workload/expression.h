/* SPDX-License-Identifier: GPL-2.0 */
/* The integer expressions that a manifest may have in place of a whole number. */
#ifndef WORKLOAD_EXPRESSION_H
#define WORKLOAD_EXPRESSION_H

#include "base/macros.h"

/*
 * What the names in one manifest's expressions stand for.
 *
 * @options: the build options, of which each -D and -U counts in its turn
 * @local:   the work-group's three sizes, or NULL while they are not known
 * @terms:   how many numbers, names and brackets have been read so far, which is limited
 */
struct expression_scope {
	char *const *options;
	size_t option_count;
	const uint64_t *local;
	unsigned int terms;
};

/* Returns 0, or -1 after fail(). */
int expression_evaluate(struct expression_scope *scope, const char *text, int64_t *value);

#endif
