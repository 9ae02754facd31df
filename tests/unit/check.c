// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "check.h"

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
	if (fabs(actual - expected) <= fabs(expected) * tolerance)
		return;
	print_error("%.17g is not %.17g\n", actual, expected);
	_fail(file, line);
}
