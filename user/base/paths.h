/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Works on paths as text alone, because they may be the other machine's. The caller frees each
 * path that is returned.
 */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include "base/macros.h"

/* Returns the part of @path before its last slash, or "." if it has none. */
char *path_folder(const char *path);
/* Resolves "." and ".." in an absolute path. Returns NULL if the path climbs above the root. */
char *path_simplified(const char *path);
/* Returns whether @path is relative, and has no part that is empty, "." or "..". */
bool path_stays_inside(const char *path);

#endif
