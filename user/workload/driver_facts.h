/* SPDX-License-Identifier: GPL-2.0 */
/* A manifest's "driver": what one device's driver said of one build of the kernel. */
#ifndef WORKLOAD_DRIVER_FACTS_H
#define WORKLOAD_DRIVER_FACTS_H

#include "base/kernel_facts.h"
#include "workload/field.h"

/* Returns 0, or -1 after fail(). An absent @field gives no facts. */
int driver_facts_read(struct driver_facts *facts, const struct field *field);

#endif
