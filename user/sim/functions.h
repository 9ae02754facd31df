/* SPDX-License-Identifier: GPL-2.0 */
/* OpenCL's mathematical functions: what each computes, and which operation it costs as. */
#ifndef SIM_FUNCTIONS_H
#define SIM_FUNCTIONS_H

#include "workload/profile.h"

struct function {
	const char *name;
	double (*of_one)(double x);
	double (*of_two)(double x, double y);
	enum operation cost;
	unsigned int repeat;
};

/* A MATH value's variant is an index here. */
extern const struct function functions[];

/* -1 if there is none. */
int function_find(const char *name);

#endif
