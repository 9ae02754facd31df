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

/* The same, with which build on which device they are of. */
struct driver_facts {
	char device[128]; /* empty if there are no facts */
	uint32_t source_sum; /* see manifest_source_sum() */
	struct kernel_facts kernel;
};

/* The programs that load a driver include this file, and do not have jansson. */
struct json_t;

/* Adds a key for each fact that is known, and returns @object. */
struct json_t *kernel_facts_add_to_json(struct json_t *object, const struct kernel_facts *facts);
/* Returns them in the form of a manifest's "driver". */
struct json_t *driver_facts_to_json(const struct driver_facts *facts);

#endif
