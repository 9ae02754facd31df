// SPDX-License-Identifier: GPL-2.0
#include "interposer/contents.h"
#include "interposer/driver.h"

static const size_t origin[3];

static bool is_image(const struct described_argument *argument)
{
	return argument->saved.parameter.kind == RUNNER_IMAGE;
}

/* What the host may not read is copied to a buffer of our own first. */
static cl_int read_through_copy(const struct described_argument *argument, const size_t *region,
				void *to, cl_command_queue queue, struct wait_list waits,
				cl_event *event)
{
	const size_t bytes = argument->saved.bytes;
	cl_int status = CL_INVALID_MEM_OBJECT;
	cl_context context;
	cl_event copied;
	cl_mem copy = NULL;

	if (QUERY(cl_extra.GetMemObjectInfo, context, argument->memory, CL_MEM_CONTEXT))
		copy = cl.CreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
	if (!copy)
		return status;
	if (is_image(argument))
		status = cl_extra.EnqueueCopyImageToBuffer(queue, argument->memory, copy, origin,
							   region, 0, waits.count, waits.events,
							   &copied);
	else
		status = cl.EnqueueCopyBuffer(queue, argument->memory, copy, 0, 0, bytes,
					      waits.count, waits.events, &copied);
	if (status == CL_SUCCESS) {
		status = cl.EnqueueReadBuffer(queue, copy, CL_FALSE, 0, bytes, to, 1, &copied,
					      event);
		cl.ReleaseEvent(copied);
	}
	cl.ReleaseMemObject(copy);
	return status;
}

cl_event contents_begin_read(const struct described_argument *argument, void *to,
			     cl_command_queue queue, struct wait_list waits)
{
	const uint64_t *size = argument->saved.image.size;
	const size_t region[3] = { size[0], size[1], size[2] };
	cl_mem_flags flags = 0;
	cl_event event = NULL;
	cl_int status;

	(void)QUERY(cl_extra.GetMemObjectInfo, flags, argument->memory, CL_MEM_FLAGS);
	if (flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS))
		status = read_through_copy(argument, region, to, queue, waits, &event);
	else if (is_image(argument))
		status = cl.EnqueueReadImage(queue, argument->memory, CL_FALSE, origin, region, 0,
					     0, to, waits.count, waits.events, &event);
	else
		status = cl.EnqueueReadBuffer(queue, argument->memory, CL_FALSE, 0,
					      argument->saved.bytes, to, waits.count, waits.events,
					      &event);
	return status == CL_SUCCESS ? event : NULL;
}

/* OpenCL has BGRA only with channels of one byte. */
void contents_finish_read(const struct described_argument *argument, void *data)
{
	uint8_t *bytes = data;

	for (size_t at = 0; argument->is_bgra && at < argument->saved.bytes; at += 4) {
		const uint8_t blue = bytes[at];

		bytes[at] = bytes[at + 2];
		bytes[at + 2] = blue;
	}
}
