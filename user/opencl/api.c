// SPDX-License-Identifier: GPL-2.0
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/api.h"

#define FUNCTION(name) API_FUNCTION(cl, name)
#define STATUS(name) { #name, name }

struct api cl;

const struct api_function api_functions[] = {
	FUNCTION(BuildProgram),
	FUNCTION(CreateBuffer),
	FUNCTION(CreateCommandQueue),
	FUNCTION(CreateContext),
	FUNCTION(CreateImage),
	FUNCTION(CreateKernel),
	FUNCTION(CreateProgramWithBinary),
	FUNCTION(CreateProgramWithSource),
	FUNCTION(CreateSampler),
	FUNCTION(CreateSubBuffer),
	FUNCTION(EnqueueCopyBuffer),
	FUNCTION(EnqueueCopyImage),
	FUNCTION(EnqueueFillBuffer),
	FUNCTION(EnqueueNDRangeKernel),
	FUNCTION(EnqueueReadBuffer),
	FUNCTION(EnqueueReadImage),
	FUNCTION(EnqueueWriteBuffer),
	FUNCTION(EnqueueWriteImage),
	FUNCTION(Finish),
	FUNCTION(GetDeviceIDs),
	FUNCTION(GetDeviceInfo),
	FUNCTION(GetEventInfo),
	FUNCTION(GetEventProfilingInfo),
	FUNCTION(GetKernelArgInfo),
	FUNCTION(GetKernelInfo),
	FUNCTION(GetKernelWorkGroupInfo),
	FUNCTION(GetPlatformIDs),
	FUNCTION(GetPlatformInfo),
	FUNCTION(GetProgramBuildInfo),
	FUNCTION(GetProgramInfo),
	FUNCTION(ReleaseEvent),
	FUNCTION(ReleaseKernel),
	FUNCTION(ReleaseMemObject),
	FUNCTION(ReleaseProgram),
	FUNCTION(ReleaseSampler),
	FUNCTION(SetKernelArg),
	{ 0 },
};

static const struct {
	const char *name;
	cl_int status;
} statuses[] = {
	STATUS(CL_DEVICE_NOT_AVAILABLE),
	STATUS(CL_COMPILER_NOT_AVAILABLE),
	STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE),
	STATUS(CL_OUT_OF_RESOURCES),
	STATUS(CL_OUT_OF_HOST_MEMORY),
	STATUS(CL_PROFILING_INFO_NOT_AVAILABLE),
	STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED),
	STATUS(CL_BUILD_PROGRAM_FAILURE),
	STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
	STATUS(CL_INVALID_VALUE),
	STATUS(CL_INVALID_QUEUE_PROPERTIES),
	STATUS(CL_INVALID_COMMAND_QUEUE),
	STATUS(CL_INVALID_MEM_OBJECT),
	STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
	STATUS(CL_INVALID_IMAGE_SIZE),
	STATUS(CL_INVALID_SAMPLER),
	STATUS(CL_INVALID_BUILD_OPTIONS),
	STATUS(CL_INVALID_PROGRAM_EXECUTABLE),
	STATUS(CL_INVALID_KERNEL_NAME),
	STATUS(CL_INVALID_ARG_VALUE),
	STATUS(CL_INVALID_ARG_SIZE),
	STATUS(CL_INVALID_KERNEL_ARGS),
	STATUS(CL_INVALID_WORK_GROUP_SIZE),
	STATUS(CL_INVALID_WORK_ITEM_SIZE),
	STATUS(CL_INVALID_GLOBAL_OFFSET),
	STATUS(CL_INVALID_OPERATION),
	STATUS(CL_INVALID_BUFFER_SIZE),
	STATUS(CL_INVALID_GLOBAL_WORK_SIZE),
	STATUS(CL_INVALID_IMAGE_DESCRIPTOR),
};

typedef void *look_up_function(const char *name);
typedef void enable_function(void);

const char *api_bind(const struct api_function *functions,
		     void *(*find)(void *library, const char *name), void *library)
{
	for (; functions->name; functions++) {
		void *function = find(library, functions->name);

		if (!function && functions->pointer != &cl.CreateSubBuffer &&
		    functions->pointer != &cl.CreateProgramWithBinary)
			return functions->name;
		memcpy(functions->pointer, &function, sizeof(function));
	}
	return NULL;
}

static void *ask_pixel(void *look_up, const char *name)
{
	return ((look_up_function *)look_up)(name);
}

/*
 * A Pixel's libOpenCL-pixel.so exports none of OpenCL's functions. It has to be enabled first, and
 * then looks them up by name.
 */
static int bind_functions(void *library, const char *name)
{
	void *look_up = dlsym(library, "loadOpenCLPointer");
	enable_function *enable = dlsym(library, "enableOpenCL");
	const char *missing;

	if (look_up && enable)
		enable();
	missing = api_bind(api_functions, look_up ? ask_pixel : dlsym, look_up ?: library);
	if (missing)
		return fail("the OpenCL library %s has no %s; it must be OpenCL 1.2 or later", name,
			    missing);
	return 0;
}

static int fail_to_open(const char *why)
{
	return fail(
		"no OpenCL library: %s; install a driver, or set SOCTAP_OPENCL to its path (on Android, also try LD_LIBRARY_PATH=/vendor/lib64:/vendor/lib64/egl)",
		why);
}

int api_load(void)
{
	static const char *const names[] = { "libOpenCL.so", "libOpenCL-pixel.so",
					     "/vendor/lib64/libOpenCL.so", "libOpenCL.so.1" };
	const char *chosen = getenv("SOCTAP_OPENCL");
	void *library;

	if (chosen && *chosen) {
		library = dlopen(chosen, RTLD_NOW);
		return library ? bind_functions(library, chosen) : fail_to_open(dlerror());
	}
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		library = dlopen(names[i], RTLD_NOW);
		if (library && !bind_functions(library, names[i]))
			return 0;
		/* The error of a library that exists but is unusable says more, so it is kept. */
		if (!library && !i)
			fail_to_open(dlerror());
	}
	return -1;
}

const char *status_name(cl_int status)
{
	for (size_t i = 0; i < ARRAY_SIZE(statuses); i++) {
		if (statuses[i].status == status)
			return statuses[i].name;
	}
	return "an OpenCL error";
}
