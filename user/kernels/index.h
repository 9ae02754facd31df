/* SPDX-License-Identifier: GPL-2.0 */
/* The index of the folder, with each launch's count and times, from which soctap compare starts. */
#ifndef KERNELS_INDEX_H
#define KERNELS_INDEX_H

#include <jansson.h>

#include "kernels/collection.h"

/* Gives the index, for the caller to release. The launches are in the order of their first calls. */
json_t *index_of(const struct collection *collection, char *const *command, int exit_status);
int index_write(const struct collection *collection, json_t *index);

#endif
