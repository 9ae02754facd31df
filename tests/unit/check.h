/* SPDX-License-Identifier: GPL-2.0 */
/* cmocka, and the assertions that it lacks. */
#ifndef TESTS_UNIT_CHECK_H
#define TESTS_UNIT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* cmocka has a fail() of its own. */
#undef fail
#include <cmocka.h>

/* cmocka's assert_float_equal() rounds to float. */
#define assert_near(actual, expected, tolerance) \
	check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

#define assert_error(text) assert_non_null(strstr(error_text(), text))

#endif
