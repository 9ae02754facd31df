/* SPDX-License-Identifier: GPL-2.0 */
/* One call of the program's that launches a kernel. */
#ifndef INTERPOSER_CALL_H
#define INTERPOSER_CALL_H

#include "opencl/api.h"

typedef __typeof__(clEnqueueNDRangeKernel) range_launcher;
typedef cl_int task_launcher(cl_command_queue queue, cl_kernel kernel, cl_uint count,
			     const cl_event *waits, cl_event *event);

struct wait_list {
	cl_uint count;
	const cl_event *events;
};

/* @is_task says which of the two functions is set. The other members are the program's arguments. */
struct launch_call {
	range_launcher *launch_range;
	task_launcher *launch_task;
	cl_command_queue queue;
	cl_kernel kernel;
	cl_uint dimensions;
	const size_t *offset, *global, *local;
	struct wait_list waits;
	cl_event *event;
	bool is_task;
};

static inline cl_int call_forward(const struct launch_call *call, struct wait_list waits,
				  cl_event *event)
{
	if (call->is_task)
		return call->launch_task(call->queue, call->kernel, waits.count, waits.events,
					 event);
	return call->launch_range(call->queue, call->kernel, call->dimensions, call->offset,
				  call->global, call->local, waits.count, waits.events, event);
}

#endif
