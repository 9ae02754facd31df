/* SPDX-License-Identifier: GPL-2.0 */
/* Manifests and profiles are JSON files that people edit. */
#ifndef WORKLOAD_JSON_FILE_H
#define WORKLOAD_JSON_FILE_H

#include <jansson.h>

/* The object in the file, or NULL after a failure that names the file and the line. */
json_t *json_file_read(const char *path);

#endif
