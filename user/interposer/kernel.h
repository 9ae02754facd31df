/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The arguments of each kernel object, which OpenCL has no call to read back. While a thread
 * sets a kernel's arguments, OpenCL forbids others to use it, so those have no lock.
 */
#ifndef INTERPOSER_KERNEL_H
#define INTERPOSER_KERNEL_H

#include <stdatomic.h>

#include "interposer/program.h"

enum setting {
	SET_NEVER,
	SET_VALUE,
	SET_NULL, /* local memory, or a null buffer */
	SET_SHARED_POINTER,
};

/* A value lies in @small if it fits there, and else in @large. */
struct kernel_argument {
	enum setting setting;
	size_t bytes;
	uint64_t hash;
	uint64_t small[2];
	void *large;
};

/*
 * @hash:     of all arguments as they were set, with handles and not what those stand for
 * @identity: a hash of its program and its @name; 0 until its first launch
 * @function: its parameters on the device of its last launch, or NULL
 * @is_lost:  memory ran out, so some argument is not known
 */
struct kernel {
	cl_kernel handle;
	struct kernel *next;
	unsigned int references;
	uint64_t hash;
	atomic_uint_least64_t identity;
	char *name;
	struct program_identity program;
	const struct function *_Atomic function;
	bool is_lost;
	size_t argument_count;
	struct kernel_argument *arguments;
};

/* The next five follow the program's calls. */
void kernel_retain(cl_kernel handle);
void kernel_release(cl_kernel handle);
void kernel_clone(cl_kernel handle, cl_kernel original);
void kernel_set(cl_kernel handle, cl_uint index, size_t bytes, const void *value);
void kernel_set_shared(cl_kernel handle, cl_uint index);

/* Gives the kernel with its name and program, or NULL if the driver or the memory fails us. */
struct kernel *kernel_identify(cl_kernel handle, cl_command_queue queue);

static inline const void *argument_value(const struct kernel_argument *argument)
{
	return argument->bytes > sizeof(argument->small) ? argument->large : argument->small;
}

#endif
