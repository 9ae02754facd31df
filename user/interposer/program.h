/* SPDX-License-Identifier: GPL-2.0 */
/* What a program object was built from, and what its kernels take. */
#ifndef INTERPOSER_PROGRAM_H
#define INTERPOSER_PROGRAM_H

#include "opencl/api.h"
#include "opencl/protocol.h"

/*
 * Two programs of the same source and options have the same @hash, even in two processes. But each
 * build of a binary has its own, and so has each that includes files, which may have changed.
 */
struct program_identity {
	cl_program handle;
	uint64_t hash;
	bool has_source;
};

/*
 * A kernel's function, as it was built for one device. It lasts as long as the process. If the
 * driver does not describe the @parameters, their kind is RUNNER_UNKNOWN.
 */
struct function {
	const struct function *next;
	uint64_t key;
	cl_device_id device;
	struct kernel_facts facts;
	size_t parameter_count;
	struct runner_parameter parameters[];
};

typedef void CL_CALLBACK build_callback(cl_program program, void *data);

/* Makes the call to @next, and gives its result. */
cl_int watch_build(__typeof__(clBuildProgram) *next, cl_program program, cl_uint count,
		   const cl_device_id *devices, const char *options, build_callback *notify,
		   void *data);
/* The handle now stands for another build. */
void program_forget(cl_program program);
bool program_identify(struct program_identity *identity, cl_program program,
		      cl_command_queue queue);
/* Each gives a text for the caller to free, or NULL. */
char *program_source(cl_program program);
char *program_options(cl_program program, cl_device_id device);

/* Gives a function that has been described, or NULL. */
const struct function *function_find(const struct program_identity *program, const char *name,
				     cl_device_id device);
/* This builds a copy of the program, and so is slow. Gives NULL if memory runs out. */
const struct function *function_describe(const struct program_identity *program, cl_kernel kernel,
					 const char *name, cl_device_id device);

#endif
