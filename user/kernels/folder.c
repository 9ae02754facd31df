// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <zlib.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/file.h"
#include "kernels/folder.h"

#define MAX_STEM 96
#define SAFE_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

int folder_create(struct kernel_folder *folder, const char *path, uint64_t max_bytes)
{
	struct statvfs disk;

	*folder = (struct kernel_folder){ path, !mkdir(path, ACCESSPERMS), max_bytes };
	if (!folder->is_new && errno != EEXIST)
		return fail("cannot make the folder %s: %s", path, strerror(errno));
	if (!folder_is_empty(path))
		return fail("cannot use %s: %s; give -o a new or empty folder", path,
			    strerror(errno));
	if (access(path, W_OK))
		return fail("cannot write in %s: %s", path, strerror(errno));
	if (!statvfs(path, &disk) && disk.f_blocks)
		folder->room = MIN(max_bytes, (uint64_t)disk.f_bavail * disk.f_frsize / 2);
	return 0;
}

void folder_abandon(const struct kernel_folder *folder)
{
	if (folder->is_new)
		rmdir(folder->path);
}

char *folder_path(const struct kernel_folder *folder, const char *name)
{
	return xasprintf("%s/%s", folder->path, name);
}

/* A failure shows when the file is made. */
void folder_prepare(const struct kernel_folder *folder, const char *name)
{
	char *path = folder_path(folder, name);

	for (char *end = path + strlen(folder->path); (end = strchr(end + 1, '/'));) {
		*end = '\0';
		mkdir(path, ACCESSPERMS);
		*end = '/';
	}
	free(path);
}

/* An outfile would wait for the disk each time, and the program waits for us. */
int folder_save(const struct kernel_folder *folder, const char *name, const void *data, size_t size)
{
	char *path = folder_path(folder, name);
	int fd, error;

	folder_prepare(folder, name);
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
	error = fd >= 0 && file_write_all(fd, data, size) ? 0 : errno;
	if (fd >= 0 && close(fd))
		error = error ?: errno;
	if (error) {
		unlink(path);
		error_set("cannot write %s: %s", path, strerror(error));
	}
	free(path);
	return error ? -1 : 0;
}

void folder_remove(const struct kernel_folder *folder, const char *name)
{
	char *path = folder_path(folder, name);

	unlink(path);
	free(path);
}

char *safe_name(const char *kernel)
{
	char *name = allocated(strndup(*kernel ? kernel : "kernel", MAX_STEM));

	for (char *at = name; *(at += strspn(at, SAFE_LETTERS));)
		*at = '_';
	return name;
}

char *folder_free_name(const struct kernel_folder *folder, const char *prefix, const char *stem,
		       const char *suffix)
{
	for (unsigned int number = 1;; number++) {
		char *name = number > 1 ? xasprintf("%s%s-%u%s", prefix, stem, number, suffix) :
					  xasprintf("%s%s%s", prefix, stem, suffix);
		char *path = folder_path(folder, name);
		const bool is_free = access(path, F_OK);

		free(path);
		if (is_free)
			return name;
		free(name);
	}
}

int folder_compare(const struct kernel_folder *folder, const char *name, const void *data,
		   size_t size)
{
	char *path = folder_path(folder, name);
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	void *stored = MAP_FAILED;
	struct stat file;
	bool is_same;

	free(path);
	if (fd < 0)
		return -1;
	is_same = !fstat(fd, &file) && (size_t)file.st_size == size;
	if (is_same && size)
		stored = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (stored == MAP_FAILED)
		return is_same && !size;
	is_same = !memcmp(stored, data, size);
	munmap(stored, size);
	return is_same;
}

char *folder_store(const struct kernel_folder *folder, const char *prefix, const char *suffix,
		   const void *data, size_t size, uint64_t *room)
{
	uint32_t sum = (uint32_t)crc32_z(0, data, size);
	char *name = NULL;
	int found;

	do {
		free(name);
		name = xasprintf("%s%08x%s", prefix, sum++, suffix);
	} while (!(found = folder_compare(folder, name, data, size)));
	if (found > 0)
		return name;
	if (room && size > *room / 2) {
		error_set("there was no room for them; raise --max-total, or free the disk");
	} else if (!folder_save(folder, name, data, size)) {
		if (room)
			*room -= size;
		return name;
	}
	free(name);
	return NULL;
}
