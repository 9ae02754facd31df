// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool is_refusal(int error)
{
	return error == EACCES || error == EPERM;
}

bool file_read_text(char *text, size_t size, const char *path_format, ...)
{
	char path[PATH_MAX];
	va_list arguments;
	ssize_t length;
	int fd, error;

	va_start(arguments, path_format);
	vsnprintf(path, sizeof(path), path_format, arguments);
	va_end(arguments);

	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	length = read(fd, text, size - 1);
	error = errno;
	close(fd);
	errno = error;
	if (length < 0)
		return false;
	text[length && text[length - 1] == '\n' ? length - 1 : length] = '\0';
	return true;
}

bool file_write_all(int fd, const void *data, size_t size)
{
	while (size) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, data, size));

		if (written < 0)
			return false;
		data = (const char *)data + written;
		size -= (size_t)written;
	}
	return true;
}

char *file_read_whole(const char *path, size_t limit)
{
	FILE *file = fopen(path, "re");
	char *all, *text = NULL;
	size_t length;

	if (!file) {
		error_set("cannot open %s: %s", path, strerror(errno));
		return NULL;
	}
	all = xcalloc(limit + 1, 1);
	length = fread(all, 1, limit + 1, file);
	if (ferror(file))
		error_set("cannot read %s: %s", path, strerror(errno));
	else if (length > limit)
		error_set("%s: larger than the limit of %zu bytes", path, limit);
	else if (strlen(all) != length)
		error_set("%s: not UTF-8 text; save it as UTF-8", path);
	else
		text = xstrdup(all + (text_starts_with(all, BYTE_ORDER_MARK) ?
					      strlen(BYTE_ORDER_MARK) :
					      0));
	fclose(file);
	free(all);
	return text;
}

bool folder_is_empty(const char *path)
{
	DIR *listing = opendir(path);
	const struct dirent *entry;

	if (!listing)
		return false;
	do
		entry = readdir(listing);
	while (entry && (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")));
	closedir(listing);
	errno = ENOTEMPTY;
	return !entry;
}

int file_temporary(void)
{
	const char *folder = getenv("TMPDIR");
	char *path = xasprintf("%s/soctap-XXXXXX", folder && *folder ? folder : P_tmpdir);
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd < 0)
		error_set("cannot create %s: %s; set TMPDIR to a folder that you can write", path,
			  strerror(errno));
	else
		unlink(path);
	free(path);
	return fd;
}

int file_exists(const char *path)
{
	if (!access(path, F_OK))
		return 1;
	return is_refusal(errno) ? fail_needs_root("this user may not look for %s", path) : 0;
}

bool file_is_same(const char *path, const char *other)
{
	struct stat a, b;

	return !stat(path, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

void file_close_all_but(int first, const int *kept, size_t nr_kept)
{
	DIR *open_files = opendir("/proc/self/fd");
	const struct dirent *entry;

	if (!open_files)
		return;
	while ((entry = readdir(open_files))) {
		const int fd = (int)strtol(entry->d_name, NULL, 10);
		bool is_kept = *entry->d_name == '.' || fd < first || fd == dirfd(open_files);

		for (size_t i = 0; i < nr_kept; i++)
			is_kept |= fd == kept[i];
		if (!is_kept)
			close(fd);
	}
	closedir(open_files);
}
