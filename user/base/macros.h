/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
/* The C library's MIN and MAX evaluate an argument twice, which is wrong if it reads a clock. */
#undef MIN
#undef MAX
#define PASTE_EXPANDED(a, b) a##b
#define UNIQUE(prefix, number) PASTE_EXPANDED(prefix, number)
/* The caller supplies the names @x and @y, so that nested uses do not shadow each other. */
#define PICK(a, relation, b, x, y)                                                               \
	({                                                                                       \
		__typeof__((a) + (b)) x = (a), y = (b); /* NOLINT(bugprone-macro-parentheses) */ \
		(x) relation(y) ? (x) : (y);                                                     \
	})
#define MIN(a, b) PICK(a, <, b, UNIQUE(left, __COUNTER__), UNIQUE(right, __COUNTER__))
#define MAX(a, b) PICK(a, >, b, UNIQUE(left, __COUNTER__), UNIQUE(right, __COUNTER__))

/* Compares constants of different enums. */
#define SAME(a, b) ((int)(a) == (int)(b))
#define __maybe_unused __attribute__((__unused__))
#define __printf(text, first) __attribute__((__format__(printf, text, first)))

#define NS_PER_US UINT64_C(1000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

/* For qsort(), which then puts the smallest first. */
static inline int compare_u64(const void *left, const void *right)
{
	const uint64_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

#endif
