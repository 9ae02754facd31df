/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/macros.h"

/*
 * Whether an errno says that this user may not have a file, which is not to say that it is missing.
 * Android lets its shell list many folders of sysfs, and read nothing in them.
 */
bool is_refusal(int error);

/* On a failure the next two return false and set errno, but no error message. */

/* Reads a small file, such as one in sysfs, and drops its final newline. */
__printf(3, 4) bool file_read_text(char *text, size_t size, const char *path_format, ...);
bool file_write_all(int fd, const void *data, size_t size);

/*
 * Returns the whole of a text file of at most @limit bytes, without any byte order mark, for the
 * caller to free. The error message names @path.
 */
char *file_read_whole(const char *path, size_t limit);

/* Returns 1 or 0. It fails if this user may not look in a folder on the way, and so cannot know. */
int file_exists(const char *path);

/* Returns whether both paths exist and name the same file. */
bool file_is_same(const char *path, const char *other);

/* It is false, with errno set, of what is no folder or cannot be listed. */
bool folder_is_empty(const char *path);

/* Closes every descriptor from @first up that is not one of @kept. */
void file_close_all_but(int first, const int *kept, size_t nr_kept);

/* Returns the descriptor of a new file in $TMPDIR, which is already unlinked. */
int file_temporary(void);

#endif
