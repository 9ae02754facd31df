// SPDX-License-Identifier: GPL-2.0
/*
 * An OpenCL library for tests. It compiles and runs nothing: a launch takes a scripted time and
 * makes the fake Mali count scripted amounts. docs/emulation.md lists its settings.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ADD_COUNTS "/sys/kernel/debug/fake_kbase/add_counts"
#define WARP_WIDTH 16
#define ROUNDS_ARGUMENT 2

struct _cl_mem {
	size_t bytes;
	char data[];
};

static struct {
	cl_mem output;
	cl_uint rounds;
	cl_ulong launches, launch_ns;
} gpu;

/* There is one of every other kind of object, so any address will do. */
static void *object(cl_int *status)
{
	if (status)
		*status = CL_SUCCESS;
	return &gpu;
}

static cl_ulong setting(const char *name, cl_ulong usual)
{
	const char *text = getenv(name);

	return text ? strtoull(text, NULL, 10) : usual;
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

static cl_int answer(const void *value, size_t bytes, size_t room, void *to, size_t *size)
{
	if (size)
		*size = bytes;
	if (to && room < bytes)
		return CL_INVALID_VALUE;
	if (to)
		memcpy(to, value, bytes);
	return CL_SUCCESS;
}

static cl_int answer_text(const char *text, size_t room, void *to, size_t *size)
{
	return answer(text, strlen(text) + 1, room, to, size);
}

/* The guest and the hosts are little-endian, so the low bytes serve for any width. */
static cl_int answer_number(cl_ulong number, size_t room, void *to)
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
	case CL_DRIVER_VERSION:
	case CL_DEVICE_EXTENSIONS:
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

cl_program clCreateProgramWithSource(cl_context context, cl_uint nr_texts, const char **texts,
				     const size_t *lengths, cl_int *status)
{
	return object(status);
}

cl_int clBuildProgram(cl_program program, cl_uint nr_devices, const cl_device_id *devices,
		      const char *options, void (*notify)(cl_program, void *), void *data)
{
	return getenv("FAKE_CL_NO_BUILD") ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info what,
			     size_t room, void *to, size_t *size)
{
	return answer_text(getenv("FAKE_CL_NO_BUILD") ?: "", room, to, size);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status)
{
	gpu.output = NULL;
	return object(status);
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info what, size_t room, void *to, size_t *size)
{
	return answer_number(setting("FAKE_CL_ARGUMENTS", 1), room, to);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
				cl_kernel_work_group_info what, size_t room, void *to, size_t *size)
{
	if (what == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
		return answer_number(WARP_WIDTH, room, to);
	if (what == CL_KERNEL_WORK_GROUP_SIZE && getenv("FAKE_CL_GROUP_ITEMS"))
		return answer_number(setting("FAKE_CL_GROUP_ITEMS", 0), room, to);
	if (what == CL_KERNEL_LOCAL_MEM_SIZE)
		return answer_number(setting("FAKE_CL_LOCAL_BYTES", 0), room, to);
	return CL_INVALID_VALUE;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
	if (!index && bytes == sizeof(cl_mem) && value)
		gpu.output = *(const cl_mem *)value;
	if (index == ROUNDS_ARGUMENT && bytes == sizeof(gpu.rounds) && value)
		gpu.rounds = *(const cl_uint *)value;
	return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
		      cl_int *status)
{
	cl_mem buffer = calloc(1, sizeof(*buffer) + bytes);

	*status = buffer ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
	if (buffer)
		buffer->bytes = bytes;
	return buffer;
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
	return CL_SUCCESS;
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

	for (cl_uint i = 0; local && i < dimensions; i++)
		items *= local[i];
	if (items > setting("FAKE_CL_GROUP_ITEMS", CL_ULONG_MAX))
		return CL_INVALID_WORK_GROUP_SIZE;
	if (++gpu.launches > setting("FAKE_CL_FAIL_AFTER", CL_ULONG_MAX))
		return CL_OUT_OF_RESOURCES;
	gpu.launch_ns = setting("FAKE_CL_NS", 100000) +
			setting("FAKE_CL_ITEM_NS", 0) * global[0] * gpu.rounds;
	if (gpu.launches > setting("FAKE_CL_SLOW_AFTER", CL_ULONG_MAX))
		gpu.launch_ns += gpu.launch_ns / 2;
	if (gpu.output)
		gpu.output->data[0]++;
	if (getenv("FAKE_CL_SLEEPS"))
		usleep((useconds_t)(gpu.launch_ns / 1000));
	count("FAKE_CL_COUNTS");
	if (event)
		*event = object(NULL);
	return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t room, void *to, size_t *size)
{
	return answer_number(CL_COMPLETE, room, to);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t room, void *to,
			       size_t *size)
{
	return answer_number(what == CL_PROFILING_COMMAND_END ? gpu.launch_ns : 0, room, to);
}

cl_int clFinish(cl_command_queue queue)
{
	return CL_SUCCESS;
}

cl_int clReleaseEvent(cl_event event)
{
	return CL_SUCCESS;
}

cl_int clReleaseKernel(cl_kernel kernel)
{
	return CL_SUCCESS;
}

cl_int clReleaseProgram(cl_program program)
{
	return CL_SUCCESS;
}
