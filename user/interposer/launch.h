/* SPDX-License-Identifier: GPL-2.0 */
/* Watches the program's launches: it counts each, times many, and saves each new one. */
#ifndef INTERPOSER_LAUNCH_H
#define INTERPOSER_LAUNCH_H

#include "interposer/call.h"

/* Each makes the call to @next, and gives its result. */
cl_int watch_range(range_launcher *next, cl_command_queue queue, cl_kernel kernel,
		   cl_uint dimensions, const size_t *offset, const size_t *global,
		   const size_t *local, cl_uint count, const cl_event *waits, cl_event *event);
cl_int watch_task(task_launcher *next, cl_command_queue queue, cl_kernel kernel, cl_uint count,
		  const cl_event *waits, cl_event *event);

/* An object is released, so its handle may come to stand for another. */
void forget_handles(void);

#endif
