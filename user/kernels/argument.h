/* SPDX-License-Identifier: GPL-2.0 */
/* Turns an argument that the interposer sent into an item of a manifest's "args". */
#ifndef KERNELS_ARGUMENT_H
#define KERNELS_ARGUMENT_H

#include <jansson.h>

#include "interposer/protocol.h"

/* @value is used for a scalar, a vector or a structure. A buffer or image gets no contents here. */
json_t *argument_to_json(const struct saved_argument *saved, const uint8_t *value);

#endif
