/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the test library share. */
#ifndef TESTS_OPENCL_DRIVER_H
#define TESTS_OPENCL_DRIVER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(hidden)

/* @output is its first argument, if that is a buffer. @parameters is NULL if they are not described. */
struct _cl_kernel {
	cl_program program;
	char *name;
	const char *parameters;
	cl_mem output;
	cl_uint rounds;
};

/* There is one platform, device, context and queue, so any address will do for them. */
void *object(cl_int *status);
cl_ulong setting(const char *name, cl_ulong usual);

cl_int answer(const void *value, size_t bytes, size_t room, void *to, size_t *size);
cl_int answer_text(const char *text, size_t room, void *to, size_t *size);
cl_int answer_number(cl_ulong number, size_t room, void *to);

#pragma GCC visibility pop

#endif
