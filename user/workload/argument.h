/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the items of a manifest's "args". Files are relative to @folder. */
#ifndef WORKLOAD_ARGUMENT_H
#define WORKLOAD_ARGUMENT_H

#include "workload/field.h"
#include "workload/manifest.h"

/* More than any GPU that we know can allocate at once. */
#define MAX_BUFFER_BYTES (UINT64_C(1) << 37)

/* Call argument_free() either way. */
int argument_read(struct argument *argument, const struct field *field, const char *folder);
void argument_free(struct argument *argument);

/* A scalar, a vector or a structure. */
int argument_read_value(struct argument *argument, const struct field *field);
/*
 * The "init" of a buffer or an image whose other keys are @keys. @contents has its type
 * already, and its count too unless that is COUNT_FROM_FILE.
 */
int argument_read_init(struct contents *contents, const struct field *field, const char *keys,
		       const char *folder);

#define COUNT_FROM_FILE UINT64_MAX

#endif
