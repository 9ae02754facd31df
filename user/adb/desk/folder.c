// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "adb/desk/folder.h"
#include "base/paths.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/file.h"

/* @name is an entry's, or NULL for the folder itself. */
static int cannot_write(const struct folder *folder, const char *name)
{
	const bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;

	return fail("cannot write %s%s%s: %s; %s", folder->path, name ? "/" : "", name ?: "",
		    strerror(errno),
		    is_full ? "make room, or write it elsewhere" :
			      "give -o a folder that you can write");
}

static void make(struct folder *folder, char *path)
{
	*folder = (struct folder){ .path = path, .fd = -1, .file = -1 };
	/* A file that is too large is then a failure like any other. */
	signal(SIGXFSZ, SIG_IGN);
	folder->is_new = !mkdir(path, ACCESSPERMS);
}

/* Call it straight after make(), whose errno it reads. */
static int enter(struct folder *folder)
{
	if (folder->is_new || errno == EEXIST)
		folder->fd = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder->fd < 0 || access(folder->path, W_OK | X_OK))
		return cannot_write(folder, NULL);
	if (!folder_is_empty(folder->path))
		return fail("%s is not empty; give -o a new or empty folder", folder->path);
	return 0;
}

int folder_open(struct folder *folder, const char *path)
{
	make(folder, xstrdup(path));
	return enter(folder);
}

int folder_open_new(struct folder *folder, const char *path)
{
	make(folder, xstrdup(path));
	for (int number = 2; !folder->is_new && errno == EEXIST; number++) {
		free(folder->path);
		make(folder, xasprintf("%s-%d", path, number));
	}
	return enter(folder);
}

int folder_check(const char *path)
{
	struct folder folder;
	const int err = folder_open(&folder, path);

	folder_close(&folder);
	return err;
}

static int check_name(const struct folder *folder, const char *name)
{
	if (path_stays_inside(name))
		return 0;
	return fail("the phone sent '%s', which is no path inside %s", name, folder->path);
}

int folder_add_folder(struct folder *folder, const char *name)
{
	if (check_name(folder, name))
		return -1;
	if (mkdirat(folder->fd, name, ACCESSPERMS))
		return cannot_write(folder, name);
	string_list_add(&folder->entries, xstrdup(name));
	return 0;
}

int folder_add_file(struct folder *folder, const char *name)
{
	if (check_name(folder, name))
		return -1;
	folder->file = openat(folder->fd, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			      DEFFILEMODE);
	if (folder->file < 0)
		return cannot_write(folder, name);
	string_list_add(&folder->entries, xstrdup(name));
	return 0;
}

int folder_write(struct folder *folder, const void *data, size_t size)
{
	const bool written = size ? file_write_all(folder->file, data, size) : !close(folder->file);

	if (!size)
		folder->file = -1;
	return written ? 0 : cannot_write(folder, folder->entries.items[folder->entries.count - 1]);
}

/* The phone deletes its copy next. One syncfs() is far quicker than thousands of fsync(). */
int folder_commit(struct folder *folder)
{
	if (syncfs(folder->fd))
		return cannot_write(folder, NULL);
	string_list_free(&folder->entries);
	folder->is_new = false;
	return 0;
}

void folder_close(struct folder *folder)
{
	if (!folder->path)
		return;
	if (folder->file >= 0)
		close(folder->file);
	for (size_t i = folder->entries.count; i > 0; i--) {
		const char *name = folder->entries.items[i - 1];

		if (unlinkat(folder->fd, name, 0))
			unlinkat(folder->fd, name, AT_REMOVEDIR);
	}
	if (folder->fd >= 0)
		close(folder->fd);
	if (folder->is_new)
		rmdir(folder->path);
	string_list_free(&folder->entries);
	free(folder->path);
	*folder = (struct folder){ 0 };
}
