// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "adb/phone/results.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"

static int cannot_read(const char *path, int error)
{
	return fail("cannot read %s on the phone: %s", path, strerror(error));
}

int results_send_file(int link, enum frame_type type, size_t number, const char *name,
		      const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	int err = 0;

	if (fd < 0 || !frame_write_text(link, type, (uint32_t)number, name) ||
	    !frame_write_contents(link, fd))
		err = cannot_read(path, errno);
	if (fd >= 0)
		close(fd);
	return err;
}

static void mention_left_out(int link, const char *name)
{
	char *safe = text_for_terminal(name);
	char *message = xasprintf("soctap: warning: left out %s, which is no plain file\n", safe);

	frame_write_text(link, FRAME_STDERR, 0, message);
	free(message);
	free(safe);
}

static int send_entry(int link, const FTSENT *entry, const char *folder)
{
	const bool is_inside = entry->fts_level != FTS_ROOTLEVEL;
	const char *name = is_inside ? entry->fts_path + strlen(folder) + 1 : ".";

	switch (entry->fts_info) {
	case FTS_F:
		return results_send_file(link, FRAME_INNER_FILE, 0, name, entry->fts_path);
	case FTS_D:
		if (is_inside)
			frame_write_text(link, FRAME_INNER_FOLDER, 0, name);
		return 0;
	case FTS_DP:
		return 0;
	case FTS_DNR:
	case FTS_ERR:
	case FTS_NS:
		return cannot_read(entry->fts_path, entry->fts_errno);
	default:
		mention_left_out(link, name);
		return 0;
	}
}

/* The desk takes the END_OF_FOLDER to mean that nothing is missing. */
static int send_folder(int link, size_t number, const char *name, char *path)
{
	FTS *tree = allocated(fts_open((char *[]){ path, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
	const FTSENT *entry;
	int err = 0;

	frame_write_text(link, FRAME_RESULT_FOLDER, (uint32_t)number, name);
	while (!err && (entry = fts_read(tree)))
		err = send_entry(link, entry, path);
	if (!err && errno)
		err = cannot_read(path, errno);
	fts_close(tree);
	if (!err)
		frame_write_number(link, FRAME_END_OF_FOLDER, 0);
	return err;
}

/* A file that a failed command left empty is not sent, so that it replaces nothing on the desk. */
static int send_output(int link, size_t number, const char *name, char *path, int status)
{
	struct stat output;

	if (stat(path, &output))
		return 0;
	if (S_ISDIR(output.st_mode))
		return send_folder(link, number, name, path);
	if (status && !output.st_size)
		return 0;
	return results_send_file(link, FRAME_RESULT, number, name, path);
}

int results_send(int link, const struct adb_job *job, int status)
{
	int err = 0;

	for (size_t i = 0; !err && i < job->outputs.count; i++) {
		char *path = job_output_path(job, i);

		err = send_output(link, i, job->outputs.items[i], path, status);
		free(path);
	}
	return err;
}
