/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The runner's state, and the functions for its operations, which protocol.h describes. Each int
 * function returns 0, or -1 after fail().
 */
#ifndef OPENCL_STATE_H
#define OPENCL_STATE_H

#include "opencl/api.h"
#include "opencl/protocol.h"

struct argument {
	cl_mem memory; /* of a buffer or an image */
	cl_mem backing; /* the buffer under an image1d_buffer_t */
	/* A buffer lies at @offset in @allocation. It releases only the objects that it made. */
	cl_mem allocation;
	size_t offset;
	bool borrows_allocation, borrows_memory;
	cl_sampler sampler;
	size_t bytes;
	bool is_image;
	struct runner_image image;
	/* A watched argument has either a pristine copy, or the element that it repeats. */
	cl_mem pristine;
	uint64_t element;
	size_t element_bytes;
	/* These bytes are restored before each launch. */
	size_t changed_begin, changed_end;
};

static inline bool is_watched(const struct argument *argument)
{
	return argument->pristine || argument->element_bytes;
}

static inline size_t changed_bytes(const struct argument *argument)
{
	return argument->changed_end - argument->changed_begin;
}

struct runner_state {
	cl_device_id *devices;
	size_t device_count;
	cl_device_id device;
	cl_context context;
	cl_command_queue queue;
	cl_program program;
	cl_kernel kernel;
	struct argument *arguments;
	size_t argument_count;
	bool restored; /* the arguments have been restored since the last launch */
	/* The kernel with which restore.c reads a buffer into the caches, and its dummy output. */
	cl_kernel touch_kernel;
	cl_mem sink;
};

/* One request, and the reply that its operation makes. */
struct call {
	struct runner_request request;
	const void *payload; /* has a NUL after it */
	struct argument *argument; /* for the operations that name one */
	void *reply;
	size_t reply_bytes;
};

/* Returns zeroed room for the reply's payload, which main.c sends and then frees. */
static inline void *make_reply(struct call *call, size_t bytes)
{
	call->reply = allocate(bytes);
	call->reply_bytes = bytes;
	return call->reply;
}

/* devices.c */
int list_devices(struct runner_state *state, struct call *call);
int open_device(struct runner_state *state, struct call *call);

/* program.c */
int build_program(struct runner_state *state, struct call *call);
int select_kernel(struct runner_state *state, struct call *call);

/* arguments.c */
int set_argument(struct runner_state *state, struct call *call);
int write_argument(struct runner_state *state, struct call *call);
int read_argument(struct runner_state *state, struct call *call);
void release_argument(struct argument *argument);
/* Creates another buffer or image of the form of @argument. Returns NULL after a failure. */
cl_mem create_memory(const struct runner_state *state, const struct argument *argument);

/* changes.c */
int find_changes(struct runner_state *state, struct call *call);
int assume_changes(struct runner_state *state, struct call *call);

/* restore.c */
int watch_argument(struct runner_state *state, struct call *call);
/* Queues the work, and does not wait for it. */
int restore_arguments(struct runner_state *state);

/* launch.c */
int launch_kernel(struct runner_state *state, struct call *call);
int restore_only(struct runner_state *state, struct call *call);

#endif
