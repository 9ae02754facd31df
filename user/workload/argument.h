/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the items of a manifest's "args". Files are relative to @folder. */
#ifndef WORKLOAD_ARGUMENT_H
#define WORKLOAD_ARGUMENT_H

#include "workload/field.h"
#include "workload/manifest.h"

/* No GPU that we know of can allocate more than this at once. */
#define MAX_BUFFER_BYTES (UINT64_C(1) << 37)

#define IMAGE_SHAPES (IMAGE_3D + 1)
#define SAMPLER_ADDRESS_MODES 5

/* A shape's name in a manifest, and how many sizes it has. The modes are in the order of their bits. */
extern const char *const image_shape_names[IMAGE_SHAPES];
extern const size_t image_shape_sizes[IMAGE_SHAPES];
extern const char *const sampler_address_names[SAMPLER_ADDRESS_MODES];

/* Reads one item. Call argument_free() whether or not it succeeds. */
int argument_read(struct argument *argument, const struct field *field, const char *folder);
void argument_free(struct argument *argument);

/* Reads an argument that is passed by value: a scalar, a vector or a structure. */
int argument_read_value(struct argument *argument, const struct field *field);
/*
 * Reads the "init" of a buffer or an image, whose other allowed keys are the comma-separated @keys.
 * The caller has set the type in @contents, and the count too unless it is COUNT_FROM_FILE.
 */
int argument_read_init(struct contents *contents, const struct field *field, const char *keys,
		       const char *folder);

#define COUNT_FROM_FILE UINT64_MAX

#endif
