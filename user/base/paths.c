// SPDX-License-Identifier: GPL-2.0
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/paths.h"
#include "base/alloc.h"

char *path_folder(const char *path)
{
	char *copy = xstrdup(path), *folder = xstrdup(dirname(copy));

	free(copy);
	return folder;
}

char *path_simplified(const char *path)
{
	char *simple = xcalloc(strlen(path) + 2, 1), *end = simple;

	while (*(path += strspn(path, "/"))) {
		const size_t length = strcspn(path, "/");

		if (length == 2 && !strncmp(path, "..", 2)) {
			if (end == simple) {
				free(simple);
				return NULL;
			}
			end = memrchr(simple, '/', (size_t)(end - simple));
		} else if (length != 1 || *path != '.') {
			*end++ = '/';
			end = mempcpy(end, path, length);
		}
		path += length;
	}
	if (end == simple)
		*end++ = '/';
	*end = '\0';
	return simple;
}

bool path_stays_inside(const char *path)
{
	char *absolute = xasprintf("/%s", path), *simple = path_simplified(absolute);
	const bool stays = *path && simple && !strcmp(simple, absolute);

	free(simple);
	free(absolute);
	return stays;
}
