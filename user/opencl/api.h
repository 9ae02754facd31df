/* SPDX-License-Identifier: GPL-2.0 */
/* Loads the OpenCL library at run time, so that the runner builds without any vendor's driver. */
#ifndef OPENCL_API_H
#define OPENCL_API_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "opencl/base.h"

struct api {
	__typeof__(clBuildProgram) *BuildProgram;
	__typeof__(clCreateBuffer) *CreateBuffer;
	__typeof__(clCreateCommandQueue) *CreateCommandQueue;
	__typeof__(clCreateContext) *CreateContext;
	__typeof__(clCreateImage) *CreateImage;
	__typeof__(clCreateKernel) *CreateKernel;
	__typeof__(clCreateProgramWithBinary) *CreateProgramWithBinary; /* may be NULL */
	__typeof__(clCreateProgramWithSource) *CreateProgramWithSource;
	__typeof__(clCreateSampler) *CreateSampler;
	__typeof__(clCreateSubBuffer) *CreateSubBuffer; /* may be NULL, as few launches need it */
	__typeof__(clEnqueueCopyBuffer) *EnqueueCopyBuffer;
	__typeof__(clEnqueueCopyImage) *EnqueueCopyImage;
	__typeof__(clEnqueueFillBuffer) *EnqueueFillBuffer;
	__typeof__(clEnqueueNDRangeKernel) *EnqueueNDRangeKernel;
	__typeof__(clEnqueueReadBuffer) *EnqueueReadBuffer;
	__typeof__(clEnqueueReadImage) *EnqueueReadImage;
	__typeof__(clEnqueueWriteBuffer) *EnqueueWriteBuffer;
	__typeof__(clEnqueueWriteImage) *EnqueueWriteImage;
	__typeof__(clFinish) *Finish;
	__typeof__(clGetDeviceIDs) *GetDeviceIDs;
	__typeof__(clGetDeviceInfo) *GetDeviceInfo;
	__typeof__(clGetEventInfo) *GetEventInfo;
	__typeof__(clGetEventProfilingInfo) *GetEventProfilingInfo;
	__typeof__(clGetKernelArgInfo) *GetKernelArgInfo;
	__typeof__(clGetKernelInfo) *GetKernelInfo;
	__typeof__(clGetKernelWorkGroupInfo) *GetKernelWorkGroupInfo;
	__typeof__(clGetPlatformIDs) *GetPlatformIDs;
	__typeof__(clGetPlatformInfo) *GetPlatformInfo;
	__typeof__(clGetProgramBuildInfo) *GetProgramBuildInfo;
	__typeof__(clGetProgramInfo) *GetProgramInfo;
	__typeof__(clReleaseEvent) *ReleaseEvent;
	__typeof__(clReleaseKernel) *ReleaseKernel;
	__typeof__(clReleaseMemObject) *ReleaseMemObject;
	__typeof__(clReleaseProgram) *ReleaseProgram;
	__typeof__(clReleaseSampler) *ReleaseSampler;
	__typeof__(clSetKernelArg) *SetKernelArg;
};

/* cl.Finish() is clFinish(), once api_load() has succeeded. */
extern struct api cl;

/* A list of these ends with one that has no name. */
struct api_function {
	const char *name;
	void *pointer;
};

#define API_FUNCTION(table, name) { "cl" #name, &(table).name }

/* The members of cl. */
extern const struct api_function api_functions[];

/* Sets each of @functions to what @find gives. Returns the name of one that is missing, or NULL. */
const char *api_bind(const struct api_function *functions,
		     void *(*find)(void *library, const char *name), void *library);
/* Fills in cl from $SOCTAP_OPENCL, or else from the first usual library. Returns 0 or -1. */
int api_load(void);

/* Returns a name such as "CL_OUT_OF_RESOURCES", or "an OpenCL error" for a rare status. */
const char *status_name(cl_int status);

/*
 * Returns 0 if @status is CL_SUCCESS. Otherwise it returns -1, and stores a message such as "cannot
 * create the kernel: CL_INVALID_VALUE (-30)" with fail(), which base.h describes.
 */
static inline int check(cl_int status, const char *action)
{
	return status == CL_SUCCESS ?
		       0 :
		       fail("cannot %s: %s (%d)", action, status_name(status), status);
}

/*
 * Calls a clGet...Info() function, such as QUERY(cl.GetKernelInfo, count, kernel,
 * CL_KERNEL_NUM_ARGS), and is true if @value was filled in.
 */
/* NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer. */
#define QUERY(function, value, ...) \
	((function)(__VA_ARGS__, sizeof(__typeof__(value)), &(value), NULL) == CL_SUCCESS)
/* The same for a text. It gives the text, for the caller to free, or NULL. */
#define QUERY_TEXT(function, ...)                                               \
	({                                                                      \
		size_t text_bytes = 0;                                          \
		char *queried = (function)(__VA_ARGS__, 0, NULL, &text_bytes) ? \
					NULL :                                  \
					calloc(text_bytes + 1, 1);              \
		if (queried && text_bytes)                                      \
			(function)(__VA_ARGS__, text_bytes, queried, NULL);     \
		queried;                                                        \
	})

#endif
