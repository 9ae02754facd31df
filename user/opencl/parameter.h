/* SPDX-License-Identifier: GPL-2.0 */
/* Asks a driver what a kernel takes. Most answer only for a build with -cl-kernel-arg-info. */
#ifndef OPENCL_PARAMETER_H
#define OPENCL_PARAMETER_H

#include "opencl/api.h"
#include "opencl/protocol.h"

/* @parameter starts zeroed. Its kind is RUNNER_UNKNOWN if the driver does not answer. */
void describe_parameter(struct runner_parameter *parameter, cl_kernel kernel, cl_uint index);

#endif
