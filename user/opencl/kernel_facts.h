/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Asks a driver what its compiler made of a kernel. This also runs inside other people's programs,
 * so it needs only the C library and the table of api.h, and never prints, fails or exits.
 */
#ifndef OPENCL_KERNEL_FACTS_H
#define OPENCL_KERNEL_FACTS_H

#include "base/kernel_facts.h"
#include "opencl/api.h"

/*
 * Returns the build options that make @device's driver tell in its log, each after a space, or "". A
 * build that comes from the driver's cache has no log.
 */
const char *kernel_facts_options(cl_device_id device);
/* Sets all of @facts, for the @kernel that is called @name in @program. */
void kernel_facts_read(struct kernel_facts *facts, cl_program program, cl_kernel kernel,
		       const char *name, cl_device_id device);

#endif
