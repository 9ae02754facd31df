/* SPDX-License-Identifier: GPL-2.0 */
/* The folder that soctap kernels fills. Names are relative to it, and the caller frees each one. */
#ifndef KERNELS_FOLDER_H
#define KERNELS_FOLDER_H

#include "base/macros.h"

/* @room is what is left for the contents of buffers. */
struct kernel_folder {
	const char *path;
	bool is_new;
	uint64_t room;
};

/*
 * Makes the folder, or takes an empty one. Contents get @max_bytes, or half of the disk's free
 * space if that is less, because the program may have files of its own to write.
 */
int folder_create(struct kernel_folder *folder, const char *path, uint64_t max_bytes);
/* Removes a folder that we made and that is still empty. */
void folder_abandon(const struct kernel_folder *folder);

char *folder_path(const struct kernel_folder *folder, const char *name);
/* Makes the folders that lead to @name. */
void folder_prepare(const struct kernel_folder *folder, const char *name);
/* Leaves nothing of the file after a failure. */
int folder_save(const struct kernel_folder *folder, const char *name, const void *data,
		size_t size);
/* Returns 1 if the file has just these data, 0 if it has others, and -1 if there is none. */
int folder_compare(const struct kernel_folder *folder, const char *name, const void *data,
		   size_t size);
void folder_remove(const struct kernel_folder *folder, const char *name);

/* Gives a kernel's name in letters that are safe in any file name. */
char *safe_name(const char *kernel);
/* Gives the first of STEM, STEM-2, STEM-3... with which the file @prefix, it and @suffix is new. */
char *folder_free_name(const struct kernel_folder *folder, const char *prefix, const char *stem,
		       const char *suffix);

/*
 * Stores data under a name made of @prefix, their checksum and @suffix, unless they are there
 * already. Gives the name, or NULL after a failure. New data are taken from *@room, unless that is
 * NULL. One file may take half of it, so that the small ones, which often decide a path, all fit.
 */
char *folder_store(const struct kernel_folder *folder, const char *prefix, const char *suffix,
		   const void *data, size_t size, uint64_t *room);

#endif
