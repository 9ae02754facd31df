// SPDX-License-Identifier: GPL-2.0
/* The functions that soctap looks up, and that the test library has no use for. */
#include <stdlib.h>

#define IS_NEVER_CALLED(name) void name(void) __attribute__((__alias__("give_up")))

static void give_up(void)
{
	abort();
}

IS_NEVER_CALLED(clCreateImage);
IS_NEVER_CALLED(clCreateSampler);
IS_NEVER_CALLED(clEnqueueCopyImage);
IS_NEVER_CALLED(clEnqueueReadImage);
IS_NEVER_CALLED(clEnqueueWriteImage);
IS_NEVER_CALLED(clReleaseSampler);
IS_NEVER_CALLED(clEnqueueCopyImageToBuffer);
IS_NEVER_CALLED(clGetImageInfo);
IS_NEVER_CALLED(clGetSamplerInfo);
