/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A folder on the desk that is filled with what the phone sends. It starts empty, and gets only
 * plain files and folders, so no entry can replace a file or lead out through a link. A folder that
 * does not arrive whole is emptied again, so that a fetch can take the same name.
 */
#ifndef ADB_DESK_FOLDER_H
#define ADB_DESK_FOLDER_H

#include "adb/string_list.h"

/*
 * A zeroed folder is closed.
 *
 * @is_new:  we made the folder itself
 * @file:    the last of the @entries, while it is being written; or -1
 * @entries: all that was made in the folder and is not committed, as relative paths
 */
struct folder {
	char *path;
	int fd, file;
	bool is_new;
	struct string_list entries;
};

/* Makes the folder, or takes an empty one. */
int folder_open(struct folder *folder, const char *path);
/* Makes a folder. If the name is taken, a number is added to it in @folder->path. */
int folder_open_new(struct folder *folder, const char *path);
/* Fails as folder_open() would, ahead of long work. */
int folder_check(const char *path);

/* Both refuse a @name that is not a path inside the folder. */
int folder_add_folder(struct folder *folder, const char *name);
int folder_add_file(struct folder *folder, const char *name);
/* Appends to the file that was added last. A @size of 0 ends it. */
int folder_write(struct folder *folder, const void *data, size_t size);

/* Syncs all that was written to the disk. */
int folder_commit(struct folder *folder);
/* Removes whatever was not committed. Call it after a failure too. */
void folder_close(struct folder *folder);

#endif
