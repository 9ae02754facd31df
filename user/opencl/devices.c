// SPDX-License-Identifier: GPL-2.0
/* Lists the drivers' devices, and opens one. */
#include <stdio.h>
#include <stdlib.h>

#include "opencl/state.h"

#define MAX_PLATFORMS 16
#define MAX_DEVICES 256
#define TEXT_SIZE 1024

static char *device_text(cl_device_id device, cl_device_info what, size_t *bytes)
{
	char *text;

	*bytes = 0;
	cl.GetDeviceInfo(device, what, 0, NULL, bytes);
	text = allocate(*bytes + 1);
	cl.GetDeviceInfo(device, what, *bytes, text, NULL);
	return text;
}

static void copy_device_text(char *to, cl_device_id device, cl_device_info what)
{
	size_t bytes;
	char *text = device_text(device, what, &bytes);

	snprintf(to, RUNNER_NAME_SIZE, "%s", text);
	free(text);
}

static void describe(struct runner_device *info, cl_device_id device)
{
	cl_platform_id platform = NULL;
	char name[TEXT_SIZE] = "";
	cl_device_type type = 0;
	cl_device_local_mem_type local_type = CL_GLOBAL;
	cl_uint alignment_bits = 0;
	size_t items = 0;

	copy_device_text(info->name, device, CL_DEVICE_NAME);
	copy_device_text(info->driver, device, CL_DRIVER_VERSION);
	cl.GetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
	cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof(name), name, NULL);
	snprintf(info->platform, RUNNER_NAME_SIZE, "%.*s", RUNNER_NAME_SIZE - 1, name);
	cl.GetDeviceInfo(device, CL_DEVICE_TYPE, sizeof(type), &type, NULL);
	if (type & CL_DEVICE_TYPE_GPU)
		info->type = RUNNER_GPU;
	else
		info->type = type & CL_DEVICE_TYPE_CPU ? RUNNER_CPU : RUNNER_OTHER_DEVICE;
	cl.GetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong),
			 &info->max_buffer_bytes, NULL);
	cl.GetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), &info->local_bytes,
			 NULL);
	cl.GetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), &items, NULL);
	info->max_group_items = items;
	cl.GetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof(alignment_bits),
			 &alignment_bits, NULL);
	info->sub_buffer_alignment = MAX(alignment_bits / 8, 1);
	cl.GetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_TYPE, sizeof(local_type), &local_type, NULL);
	info->has_scratchpad = local_type == CL_LOCAL;
	cl.GetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &info->cores, NULL);
	cl.GetDeviceInfo(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof(cl_uint), &info->mhz, NULL);
	cl.GetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_bool), &info->has_images, NULL);
}

/* OpenCL calls it an error to have no platform, or no device on one. We give an empty list. */
static void find_devices(struct runner_state *state)
{
	cl_platform_id platforms[MAX_PLATFORMS];
	cl_uint platform_count;

	state->devices = allocate(MAX_DEVICES * sizeof(cl_device_id));
	if (cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
		return;
	for (size_t i = 0; i < MIN(platform_count, MAX_PLATFORMS); i++) {
		cl_uint room = (cl_uint)(MAX_DEVICES - state->device_count), count;

		if (cl.GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room,
				    state->devices + state->device_count, &count) == CL_SUCCESS)
			state->device_count += MIN(count, room);
	}
}

int list_devices(struct runner_state *state, struct call *call)
{
	struct runner_device *list;

	if (!state->devices) {
		if (api_load())
			return -1;
		find_devices(state);
	}
	list = make_reply(call, state->device_count * sizeof(*list));
	for (size_t i = 0; i < state->device_count; i++)
		describe(&list[i], state->devices[i]);
	return 0;
}

int open_device(struct runner_state *state, struct call *call)
{
	cl_int status;

	if (state->context || call->request.index >= state->device_count)
		return fail("cannot open device %u", call->request.index);
	state->device = state->devices[call->request.index];
	state->context = cl.CreateContext(NULL, 1, &state->device, NULL, NULL, &status);
	if (check(status, "open the device"))
		return -1;
	state->queue = cl.CreateCommandQueue(state->context, state->device,
					     CL_QUEUE_PROFILING_ENABLE, &status);
	if (check(status, "make a queue that times its launches"))
		return -1;
	call->reply = device_text(state->device, CL_DEVICE_EXTENSIONS, &call->reply_bytes);
	return 0;
}
