/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the files that a kernel's source may include, so that they can be copied with it. */
#ifndef WORKLOAD_SOURCES_H
#define WORKLOAD_SOURCES_H

#include "workload/manifest.h"

/* Returns 1 for a file that it has not had before, whose includes then follow; else 0, or -1. */
typedef int source_taker(void *context, const char *path);

/* Passes the manifest's source to @take, and then each file that may be included. */
int sources_walk(const struct manifest *manifest, source_taker *take, void *context);

#endif
