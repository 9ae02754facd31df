/* SPDX-License-Identifier: GPL-2.0 */
/* Writes the JSON files of the folder as a person would lay them out, who may well edit them. */
#ifndef KERNELS_JSON_LINES_H
#define KERNELS_JSON_LINES_H

#include <jansson.h>

#include "interposer/protocol.h"
#include "kernels/folder.h"

/* Gives a list of one of @range's sets of @sizes, or null if they are all 0. */
json_t *sizes_to_json(const struct runner_launch *range, const uint64_t *sizes);
/* Writes @object with a line for each member, and for each item of its member @list. */
int write_json_lines(const struct kernel_folder *folder, const char *name, json_t *object,
		     const char *list);

#endif
