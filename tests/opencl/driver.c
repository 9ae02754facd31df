// SPDX-License-Identifier: GPL-2.0
/*
 * An OpenCL library for tests. It compiles and runs nothing: a launch takes a scripted time and
 * makes the fake Mali count scripted amounts. docs/emulation.md lists its settings.
 */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/opencl/driver.h"

#define ADD_COUNTS "/sys/kernel/debug/fake_kbase/add_counts"

/* A sub-buffer has a @parent, and its @data lie in that. */
struct _cl_mem {
	size_t bytes;
	char *data;
	cl_mem parent;
};

struct _cl_event {
	cl_ulong ns;
	unsigned int references;
};

static cl_ulong launches;

void *object(cl_int *status)
{
	if (status)
		*status = CL_SUCCESS;
	return &launches;
}

cl_ulong setting(const char *name, cl_ulong usual)
{
	const char *text = getenv(name);

	return text ? strtoull(text, NULL, 10) : usual;
}

/* Gives the name of the variable @name_KERNEL if that is set, and else @name. */
static const char *for_kernel(const char *name, cl_kernel kernel)
{
	static char own[256];

	snprintf(own, sizeof(own), "%s_%s", name, kernel->name);
	return getenv(own) ? own : name;
}

/* Every command has ended by the time that its call returns. */
static cl_int end_command(cl_event *event, cl_ulong ns)
{
	if (!event)
		return CL_SUCCESS;
	*event = malloc(sizeof(**event));
	if (!*event)
		return CL_OUT_OF_HOST_MEMORY;
	**event = (struct _cl_event){ ns, 1 };
	return CL_SUCCESS;
}

/* The variable @name holds lines for the fake Mali. */
static void count(const char *name)
{
	const char *lines = getenv(name);
	int fd = lines ? open(ADD_COUNTS, O_WRONLY | O_CLOEXEC) : -1;

	if (!lines)
		return;
	if (fd < 0 || write(fd, lines, strlen(lines)) < 0) {
		perror(ADD_COUNTS);
		abort();
	}
	close(fd);
}

cl_int answer(const void *value, size_t bytes, size_t room, void *to, size_t *size)
{
	if (size)
		*size = bytes;
	if (to && room < bytes)
		return CL_INVALID_VALUE;
	if (to)
		memcpy(to, value, bytes);
	return CL_SUCCESS;
}

cl_int answer_text(const char *text, size_t room, void *to, size_t *size)
{
	return answer(text, strlen(text) + 1, room, to, size);
}

/* The guest and the hosts are little-endian, so the low bytes serve for any width. */
cl_int answer_number(cl_ulong number, size_t room, void *to)
{
	return answer(&number, room < sizeof(number) ? room : sizeof(number), room, to, NULL);
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *found)
{
	*platforms = object(NULL);
	*found = 1;
	return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void *to,
			 size_t *size)
{
	return answer_text("soctap's emulated OpenCL", room, to, size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
		      cl_device_id *devices, cl_uint *found)
{
	*devices = object(NULL);
	*found = 1;
	return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void *to,
		       size_t *size)
{
	switch (what) {
	case CL_DEVICE_NAME:
		return answer_text(getenv("FAKE_CL_DEVICE") ?: "Mali-G715 r0p0 (emulated)", room,
				   to, size);
	case CL_DEVICE_EXTENSIONS:
		return answer_text(getenv("FAKE_CL_EXTENSIONS") ?: "emulated", room, to, size);
	case CL_DRIVER_VERSION:
		return answer_text("emulated", room, to, size);
	case CL_DEVICE_TYPE:
		return answer_number(CL_DEVICE_TYPE_GPU, room, to);
	case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
		return answer_number(16 << 20, room, to);
	case CL_DEVICE_LOCAL_MEM_SIZE:
		return answer_number(32768, room, to);
	case CL_DEVICE_MAX_WORK_GROUP_SIZE:
		return answer_number(512, room, to);
	case CL_DEVICE_MAX_COMPUTE_UNITS:
		return answer_number(5, room, to);
	default:
		return CL_INVALID_VALUE;
	}
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint nr_devices,
			   const cl_device_id *devices,
			   void (*notify)(const char *, const void *, size_t, void *), void *data,
			   cl_int *status)
{
	return object(status);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
				      cl_command_queue_properties properties, cl_int *status)
{
	return object(status);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info what, size_t room,
			     void *to, size_t *size)
{
	return what == CL_QUEUE_DEVICE ? answer_number((size_t)object(NULL), room, to) :
					 CL_INVALID_VALUE;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
		      cl_int *status)
{
	cl_mem buffer = calloc(1, sizeof(*buffer) + bytes);

	*status = buffer ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
	if (buffer)
		*buffer = (struct _cl_mem){ bytes, (char *)(buffer + 1), NULL };
	if (buffer && host)
		memcpy(buffer->data, host, bytes);
	return buffer;
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
			 const void *info, cl_int *status)
{
	const cl_buffer_region *region = info;
	cl_mem buffer = clCreateBuffer(NULL, flags, 0, NULL, status);

	if (buffer)
		*buffer = (struct _cl_mem){ region->size, parent->data + region->origin, parent };
	return buffer;
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info what, size_t room, void *to, size_t *size)
{
	switch (what) {
	case CL_MEM_TYPE:
		return answer_number(CL_MEM_OBJECT_BUFFER, room, to);
	case CL_MEM_SIZE:
		return answer_number(buffer->bytes, room, to);
	case CL_MEM_ASSOCIATED_MEMOBJECT:
		return answer_number((size_t)buffer->parent, room, to);
	case CL_MEM_OFFSET:
		return answer_number(buffer->parent ? buffer->data - buffer->parent->data : 0, room,
				     to);
	default:
		return CL_INVALID_VALUE;
	}
}

cl_int clReleaseMemObject(cl_mem buffer)
{
	free(buffer);
	return CL_SUCCESS;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			    size_t bytes, const void *data, cl_uint nr_waits, const cl_event *waits,
			    cl_event *event)
{
	memcpy(buffer->data + offset, data, bytes);
	return CL_SUCCESS;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			   size_t bytes, void *data, cl_uint nr_waits, const cl_event *waits,
			   cl_event *event)
{
	memcpy(data, buffer->data + offset, bytes);
	count("FAKE_CL_READ_COUNTS");
	return end_command(event, 0);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
			   size_t to_offset, size_t bytes, cl_uint nr_waits, const cl_event *waits,
			   cl_event *event)
{
	memcpy(to->data + to_offset, from->data + from_offset, bytes);
	count("FAKE_CL_COPY_COUNTS");
	return CL_SUCCESS;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
			   size_t pattern_bytes, size_t offset, size_t bytes, cl_uint nr_waits,
			   const cl_event *waits, cl_event *event)
{
	for (size_t at = 0; at < bytes; at += pattern_bytes)
		memcpy(buffer->data + offset + at, pattern, pattern_bytes);
	count("FAKE_CL_COPY_COUNTS");
	return CL_SUCCESS;
}

/* Each launch adds 1 to the first byte of its first buffer, so that there is something to restore. */
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
			      const size_t *offset, const size_t *global, const size_t *local,
			      cl_uint nr_waits, const cl_event *waits, cl_event *event)
{
	size_t items = 1;
	cl_ulong ns;

	for (cl_uint i = 0; local && i < dimensions; i++)
		items *= local[i];
	if (items > setting("FAKE_CL_GROUP_ITEMS", CL_ULONG_MAX))
		return CL_INVALID_WORK_GROUP_SIZE;
	if (++launches > setting("FAKE_CL_FAIL_AFTER", CL_ULONG_MAX))
		return CL_OUT_OF_RESOURCES;
	ns = setting(for_kernel("FAKE_CL_NS", kernel), 100000) +
	     setting("FAKE_CL_ITEM_NS", 0) * global[0] * kernel->rounds;
	if (launches > setting("FAKE_CL_SLOW_AFTER", CL_ULONG_MAX))
		ns += ns / 2;
	if (kernel->output)
		kernel->output->data[0]++;
	if (getenv("FAKE_CL_SLEEPS"))
		usleep((useconds_t)(ns / 1000));
	count(for_kernel("FAKE_CL_COUNTS", kernel));
	return end_command(event, ns);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint nr_waits, const cl_event *waits,
				   cl_event *event)
{
	return end_command(event, 0);
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t room, void *to, size_t *size)
{
	return answer_number(CL_COMPLETE, room, to);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t room, void *to,
			       size_t *size)
{
	return answer_number(what == CL_PROFILING_COMMAND_END ? event->ns : 0, room, to);
}

cl_int clFinish(cl_command_queue queue)
{
	return CL_SUCCESS;
}

cl_int clFlush(cl_command_queue queue)
{
	return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint nr_events, const cl_event *events)
{
	return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event)
{
	event->references++;
	return CL_SUCCESS;
}

cl_int clReleaseEvent(cl_event event)
{
	if (!--event->references)
		free(event);
	return CL_SUCCESS;
}
