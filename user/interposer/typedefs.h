/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A driver names a parameter's type as the source does, such as "real4*". A manifest needs to know
 * that this is float4, which only the compiler does.
 */
#ifndef INTERPOSER_TYPEDEFS_H
#define INTERPOSER_TYPEDEFS_H

#include "opencl/api.h"
#include "opencl/protocol.h"

#define MAX_TYPEDEFS 64

/* What it takes to build a program again. */
struct rebuild {
	cl_context context;
	cl_device_id device;
	char *source, *options;
};

/* Builds it with more source and options, without warnings. Gives NULL if that fails. */
cl_program rebuild_with(const struct rebuild *rebuild, const char *source, const char *options);

/* The names of one program that were asked for. @type is empty for one that is no number. */
struct typedefs {
	const struct rebuild *rebuild;
	size_t count;
	struct known_typedef {
		char name[RUNNER_NAME_SIZE], type[16];
	} list[MAX_TYPEDEFS];
};

/* Replaces each type that is another name for a scalar or a vector. It may build the program again. */
void typedefs_resolve(struct typedefs *typedefs, struct runner_parameter *parameters, size_t count);

#endif
