/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The protocol between soctap and soctap-cl, the runner. The runner is a separate program because a
 * static executable cannot load a driver, and because a bad kernel can crash the process that
 * launches it.
 *
 * Requests arrive on the runner's standard input, and each gets one reply, in order, on its
 * standard output. Both consist of a header and then @bytes of payload. A failure's payload is a
 * message, and the runner carries on. It ends when its input does. Both sides are on one machine,
 * so structures are sent as they are.
 */
#ifndef OPENCL_PROTOCOL_H
#define OPENCL_PROTOCOL_H

#include <errno.h>
#include <unistd.h>

#include "base/kernel_facts.h"

/* The runner's only argument, so that two different builds refuse each other. */
#define RUNNER_PROTOCOL "--protocol=3"
#define RUNNER_NAME_SIZE 128

enum runner_operation {
	/* Replies with a struct runner_device for each device. */
	RUNNER_LIST_DEVICES,
	/* Opens device @index, once. Replies with its extensions, as text. */
	RUNNER_OPEN,
	/*
	 * Takes the source, its folder and the options, a NUL after each. Replies, or fails, with
	 * the log.
	 */
	RUNNER_BUILD,
	/* Takes a kernel's name, and drops the last one's arguments. Replies with runner_kernel. */
	RUNNER_SELECT,
	/* Takes a struct runner_argument for argument @index. */
	RUNNER_SET_ARGUMENT,
	/* Takes data for @offset in argument @index. An image is written, and read, whole. */
	RUNNER_WRITE,
	/* Takes a uint64_t, and replies with so many bytes from @offset in argument @index. */
	RUNNER_READ,
	/*
	 * Remembers what argument @index holds, so that it can be restored. The argument is then
	 * called watched. If it holds one element repeated, that element is the payload, and no
	 * copy is needed.
	 */
	RUNNER_WATCH,
	/*
	 * Finds the bytes that launches have changed in the watched arguments, and adds them to
	 * those that are restored before each launch. Replies with a uint64_t for each argument,
	 * which is how many of its bytes are restored.
	 */
	RUNNER_FIND_CHANGES,
	/* Does the same, but takes every watched byte to have changed. */
	RUNNER_ASSUME_CHANGES,
	/*
	 * Takes a struct runner_launch. Before each launch it restores the arguments, unless
	 * RUNNER_RESTORE just has. Replies with each launch's nanoseconds, as uint64_t.
	 */
	RUNNER_LAUNCH,
	/* Restores @offset times without launching, so that the cost of that can be counted. */
	RUNNER_RESTORE,
	RUNNER_OPERATIONS,
};

struct runner_request {
	uint32_t operation;
	uint32_t index;
	uint64_t offset;
	uint64_t bytes;
};

struct runner_reply {
	uint64_t failed;
	uint64_t bytes;
};

enum runner_device_type {
	RUNNER_GPU,
	RUNNER_CPU,
	RUNNER_OTHER_DEVICE,
};

/* @has_scratchpad means that local memory is dedicated hardware, and not part of global memory. */
struct runner_device {
	char name[RUNNER_NAME_SIZE];
	char platform[RUNNER_NAME_SIZE];
	char driver[RUNNER_NAME_SIZE];
	uint64_t type;
	uint64_t max_buffer_bytes;
	uint64_t local_bytes;
	uint64_t max_group_items;
	uint64_t sub_buffer_alignment; /* in bytes */
	uint32_t cores, mhz, has_images, has_scratchpad;
};

enum runner_kind {
	RUNNER_VALUE,
	RUNNER_BUFFER,
	RUNNER_LOCAL,
	RUNNER_IMAGE,
	RUNNER_SAMPLER,
	RUNNER_UNKNOWN, /* the driver does not describe parameters */
};

struct runner_parameter {
	char name[RUNNER_NAME_SIZE];
	char type[RUNNER_NAME_SIZE];
	uint32_t kind;
	bool read_only, write_only;
};

struct runner_kernel {
	uint64_t required_local[3]; /* all 0 unless the source sets it */
	uint64_t local_bytes; /* the local memory that its own variables take */
	uint64_t preferred_multiple; /* for a group's size; on a GPU this is the warp's width */
	struct kernel_facts facts;
	uint64_t parameter_count;
	struct runner_parameter parameters[];
};

enum runner_shape {
	RUNNER_1D,
	RUNNER_1D_BUFFER,
	RUNNER_1D_ARRAY,
	RUNNER_2D,
	RUNNER_2D_ARRAY,
	RUNNER_3D,
};

enum runner_channel {
	RUNNER_UNSIGNED,
	RUNNER_SIGNED,
	RUNNER_UNORM,
	RUNNER_SNORM,
	RUNNER_REAL,
};

struct runner_image {
	uint64_t size[3]; /* 1 where unused; an array's length follows the last size */
	uint32_t shape;
	uint32_t channels;
	uint32_t channel_kind;
	uint32_t channel_bytes;
};

struct runner_argument {
	uint32_t kind;
	uint32_t sampler; /* the bits of OpenCL C's CLK_ constants */
	uint64_t bytes; /* a buffer of 0 bytes is passed as a null pointer */
	/*
	 * A buffer lies at @offset in an allocation of @memory_bytes. Argument @memory makes that,
	 * and is either this one or an earlier one.
	 */
	uint64_t memory, offset, memory_bytes;
	struct runner_image image;
	uint8_t value[];
};

struct runner_launch {
	uint32_t count;
	uint32_t dimensions;
	uint64_t global[3], offset[3];
	uint64_t local[3]; /* all 0 leaves it to the driver */
};

/* Reads exactly @size bytes. Returns false if the other side has gone. */
static inline bool runner_pipe_read(int fd, void *data, size_t size)
{
	while (size) {
		ssize_t done = TEMP_FAILURE_RETRY(read(fd, data, size));

		if (done <= 0)
			return false;
		data = (char *)data + done;
		size -= (size_t)done;
	}
	return true;
}

#endif
