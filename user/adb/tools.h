/* SPDX-License-Identifier: GPL-2.0 */
/* The tools are the files that stay on the phone, and are pushed again only when they differ. */
#ifndef ADB_TOOLS_H
#define ADB_TOOLS_H

#include "base/macros.h"

enum tool {
	TOOL_SOCTAP,
	TOOL_RUNNER,
	TOOL_MODULE,
	TOOL_INTERPOSER,
	TOOL_COUNT
};

extern const char *const tool_names[TOOL_COUNT];

/* Returns a checksum of a file's size and contents, or 0 if it is empty or cannot be read. */
uint64_t tool_checksum(const char *path);

#endif
