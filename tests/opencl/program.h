/* SPDX-License-Identifier: GPL-2.0 */
/* An ordinary OpenCL program, for soctap kernels to watch. It shares no code with soctap. */
#ifndef TESTS_OPENCL_PROGRAM_H
#define TESTS_OPENCL_PROGRAM_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#ifdef LINKED
#define CL(name) cl##name
#else
/* Each call looks its function up once, as a loader of the lazy kind does. */
#define CL(name)                                         \
	({                                               \
		static __typeof__(cl##name) *_Atomic at; \
		if (!at)                                 \
			at = find_function("cl" #name);  \
		(__typeof__(cl##name) *)at;              \
	})
#endif

#define MUST(status) must((status), __LINE__)
#define SET(kernel, index, value) \
	MUST(CL(SetKernelArg)(kernel, index, sizeof(__typeof__(value)), &(value)))

extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

void *find_function(const char *name);
void must(cl_int status, int line);
cl_program build(const char *source, const char *options);
cl_kernel kernel_of(cl_program program, const char *name);
/* A buffer of @count floats, of which the one at index i is @first + i. */
cl_mem buffer_of(size_t count, float first, cl_mem_flags flags);
void launch(cl_kernel kernel, size_t global, size_t local);
/* Writes a buffer's bytes to the file @name. */
void dump(cl_mem buffer, const char *name);

/* A scene gets the arguments that follow its name. */
struct scene {
	const char *name;
	void (*play)(char **arguments);
};

extern const struct scene scenes[];

#endif
