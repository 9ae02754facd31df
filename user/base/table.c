// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/table.h"

bool table_next_row(char **text, const char **fields, size_t count)
{
	char *line;

	do {
		line = strsep(text, "\n");
		if (!line)
			return false;
	} while (!*line || *line == '#');

	for (size_t i = 0; i < count; i++) {
		const char *field = strsep(&line, "\t");

		fields[i] = field && strcmp(field, "-") != 0 ? field : NULL;
	}
	return true;
}
