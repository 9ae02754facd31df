/* SPDX-License-Identifier: GPL-2.0 */
/* A manifest's "driver": what one device's driver said of one build of the kernel. */
#ifndef WORKLOAD_DRIVER_FACTS_H
#define WORKLOAD_DRIVER_FACTS_H

#include "base/kernel_facts.h"
#include "workload/field.h"

#define DRIVER_DEVICE_SIZE 128

struct driver_facts {
	char device[DRIVER_DEVICE_SIZE]; /* empty if there are no facts */
	uint32_t source_sum; /* see manifest_source_sum() */
	struct kernel_facts kernel;
};

/* Returns 0, or -1 after fail(). An absent @field gives no facts. */
int driver_facts_read(struct driver_facts *facts, const struct field *field);

#endif
