/* SPDX-License-Identifier: GPL-2.0 */
/* The program's command queues. Each is made to profile, and remembered so that we can wait for it. */
#ifndef INTERPOSER_QUEUES_H
#define INTERPOSER_QUEUES_H

#include "opencl/api.h"

typedef cl_command_queue queue_creator(cl_context context, cl_device_id device, cl_bitfield flags,
				       cl_int *status);
typedef cl_command_queue list_queue_creator(cl_context context, cl_device_id device,
					    const cl_bitfield *list, cl_int *status);

cl_command_queue queue_create(queue_creator *next, cl_context context, cl_device_id device,
			      cl_bitfield flags, cl_int *status);
cl_command_queue queue_create_with(list_queue_creator *next, cl_context context,
				   cl_device_id device, const cl_bitfield *list, cl_int *status);
void queue_retain(cl_command_queue queue);
void queue_release(cl_command_queue queue);

/* Each waits for work to end, but not past a MONOTONIC time, and returns whether it has. */
bool await_queue(cl_command_queue queue, cl_uint count, const cl_event *waits,
		 uint64_t deadline_ns);
bool await_all_queues(uint64_t deadline_ns);

/* Has the GPU fill a new buffer, and waits for that. Gives the buffer to release, or NULL. */
cl_mem queue_wake(cl_command_queue queue);

/* It is also true of a command that failed. */
bool event_has_ended(cl_event event);

#endif
