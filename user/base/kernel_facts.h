/* SPDX-License-Identifier: GPL-2.0 */
/* What an OpenCL driver says of a kernel that it has built. opencl/kernel_facts.h asks it. */
#ifndef BASE_KERNEL_FACTS_H
#define BASE_KERNEL_FACTS_H

#include "base/macros.h"

/* A work-item can have no private memory, so that has a flag. Otherwise 0 means unknown. */
struct kernel_facts {
	uint64_t registers; /* of a work-item */
	uint64_t private_bytes; /* a work-item's stack: its arrays and its spilled registers */
	uint64_t max_group; /* the work-items of the largest group that the driver promises */
	bool has_private_bytes;
};

#endif
