/* SPDX-License-Identifier: GPL-2.0 */
/* Turns the handles and bytes that a kernel was given into what a manifest says of them. */
#ifndef INTERPOSER_ARGUMENTS_H
#define INTERPOSER_ARGUMENTS_H

#include "interposer/kernel.h"
#include "interposer/protocol.h"

/*
 * @value:   the bytes of a value, in the kernel's own record
 * @memory:  a buffer or an image, or NULL
 * @root:    the buffer that a buffer is part of, or itself, and @origin where it starts in that
 * @is_bgra: the image has red and blue the other way round from a manifest's
 * @data:    a copy of the value or the contents, if the launch is being saved
 */
struct described_argument {
	struct saved_argument saved;
	const void *value;
	cl_mem memory, root;
	size_t origin;
	bool is_bgra;
	void *data;
};

/* Launches with the same @hash have the same manifest, but for what their buffers hold. */
struct described_arguments {
	const struct function *function;
	uint64_t hash;
	enum launch_obstacle obstacle;
	size_t count;
	struct described_argument list[];
};

/* The caller frees the result, which is NULL with no memory. */
struct described_arguments *arguments_describe(const struct kernel *kernel,
					       const struct function *function);

#endif
