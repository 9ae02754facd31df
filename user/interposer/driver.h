/* SPDX-License-Identifier: GPL-2.0 */
/* The OpenCL library that the program uses, and the interposer's own calls to it. */
#ifndef INTERPOSER_DRIVER_H
#define INTERPOSER_DRIVER_H

#include "opencl/api.h"

/* What the interposer calls besides the runner's functions in cl. */
struct extra_api {
	__typeof__(clEnqueueCopyImageToBuffer) *EnqueueCopyImageToBuffer;
	__typeof__(clEnqueueMarkerWithWaitList) *EnqueueMarkerWithWaitList;
	__typeof__(clFlush) *Flush;
	__typeof__(clGetCommandQueueInfo) *GetCommandQueueInfo;
	__typeof__(clGetImageInfo) *GetImageInfo;
	__typeof__(clGetMemObjectInfo) *GetMemObjectInfo;
	__typeof__(clGetSamplerInfo) *GetSamplerInfo;
	__typeof__(clRetainEvent) *RetainEvent;
	__typeof__(clWaitForEvents) *WaitForEvents;
};

extern struct extra_api cl_extra;

typedef void *symbol_finder(void *handle, const char *name);

/* Gives the C library's dlsym(), which the interposer's own hides. */
symbol_finder *real_dlsym(void);

/* Each gives the function that a program which links OpenCL would call without us, or NULL. */
void *driver_find_global(const char *name);
/* This is for a plug-in, whose libraries only it sees. @caller is an address in its code, or NULL. */
void *driver_find_local(const char *name, const void *caller);
/*
 * The program has looked up OpenCL in a library that it opened, with @find and @handle. Returns
 * whether that is the library which we follow. We follow the first.
 */
bool driver_follow_opened(symbol_finder *find, void *handle);
/* Keeps the library that has @function loaded, even after the program closes it. */
void driver_pin(const void *function);
/* Fills in cl and cl_extra. Returns false if the library lacks a function of OpenCL 1.2. */
bool driver_bind(void);

#endif
