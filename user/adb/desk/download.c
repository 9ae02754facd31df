// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "adb/desk/download.h"
#include "base/alloc.h"
#include "base/error.h"
#include "record/output.h"

static int refuse_reply(void)
{
	return fail("the phone's reply is garbled");
}

/* Only now is it known whether a fetch's -o names a file or a folder. */
static int check_destination(const char *path, uint32_t flags)
{
	if (!(flags & JOB_WRITES_FOLDER))
		return output_check(path);
	if (!strcmp(path, STANDARD_OUTPUT))
		return fail_usage("the result is a folder, which cannot go to standard output");
	return folder_check(path);
}

int download_resume(struct download *download, uint32_t flags)
{
	const char *path = download->remote->fetch_to;

	download->flags = flags;
	if (download->remote->flags & JOB_DISCARD)
		return 0;
	if (!(flags & JOB_STREAMS_FILE))
		return path ? check_destination(path, flags) : 0;
	if (path)
		return outfile_open(&download->stream, path);
	if (isatty(STDOUT_FILENO))
		return fail_usage("it was written to standard output, which is now a terminal");
	return 0;
}

/*
 * Returns a name in the working folder for @path, for the caller to free. Leading dots are dropped,
 * so that it is not hidden.
 */
static char *name_here(const char *path)
{
	const char *end = strchr(path, '\0'), *name;

	while (end > path && end[-1] == '/')
		end--;
	for (name = end; name > path && name[-1] != '/';)
		name--;
	name += strspn(name, ".");
	return name < end ? xasprintf("%.*s", (int)(end - name), name) : xstrdup("fetched");
}

static int open_here(struct download *download, const char *path, bool is_folder)
{
	char *name = name_here(path);
	const int err = is_folder ? folder_open_new(&download->folder, name) :
				    outfile_open_new(&download->file, name);

	free(name);
	return err;
}

static int open_result(struct download *download, const struct frame *frame)
{
	const struct remote_command *remote = download->remote;
	const bool is_folder = frame->type == FRAME_RESULT_FOLDER;
	const char *path;

	download->announce = frame->number >= remote->outputs.count;
	if (!download->announce)
		path = remote->outputs.items[frame->number];
	else if (remote->fetch_to && !frame->number && !download->stream.path)
		path = remote->fetch_to;
	else
		return open_here(download, frame->data, is_folder);
	return is_folder ? folder_open(&download->folder, path) :
			   outfile_open(&download->file, path);
}

/*
 * A trigger's file goes to the folder that was given to soctap start. If that is gone, or was on
 * another computer, the file goes to the working folder.
 */
static int open_trigger(struct download *download, const char *path)
{
	download->announce = true;
	if (strcmp(strrchr(path, '.') ?: "", ".soctap") == 0 &&
	    !outfile_open_new(&download->file, path))
		return 0;
	outfile_close(&download->file);
	return open_here(download, path, false);
}

static int finish(struct outfile *file, bool announce)
{
	if (outfile_commit(file))
		return -1;
	if (announce)
		notice("fetched %s", file->path);
	outfile_close(file);
	return 0;
}

static int finish_folder(struct download *download)
{
	if (folder_commit(&download->folder))
		return -1;
	if (download->announce)
		notice("fetched %s", download->folder.path);
	folder_close(&download->folder);
	return 0;
}

static int handle_frame_in_folder(struct download *download, const struct frame *frame)
{
	struct folder *folder = &download->folder;

	if ((frame->type == FRAME_DATA) != (folder->file >= 0))
		return refuse_reply();
	switch (frame->type) {
	case FRAME_INNER_FOLDER:
		return folder_add_folder(folder, frame->data);
	case FRAME_INNER_FILE:
		return folder_add_file(folder, frame->data);
	case FRAME_DATA:
		return folder_write(folder, frame->data, frame->size);
	case FRAME_END_OF_FOLDER:
		return finish_folder(download);
	default:
		return refuse_reply();
	}
}

int download_handle_frame(struct download *download, const struct frame *frame)
{
	if (download->folder.path)
		return handle_frame_in_folder(download, frame);
	if ((frame->type == FRAME_DATA) != (download->file.path != NULL))
		return refuse_reply();
	switch (frame->type) {
	case FRAME_RESULT:
	case FRAME_RESULT_FOLDER:
		return open_result(download, frame);
	case FRAME_TRIGGER:
		return open_trigger(download, frame->data);
	case FRAME_DATA:
		return frame->size ? outfile_write(&download->file, frame->data, frame->size) :
				     finish(&download->file, download->announce);
	default:
		return refuse_reply();
	}
}

/* A command that failed before it wrote anything replaces no file. */
int download_finish(struct download *download)
{
	if (download->file.path || download->folder.path)
		return refuse_reply();
	if (!download->stream.path || !lseek(download->stream.fd, 0, SEEK_CUR))
		return 0;
	return finish(&download->stream, true);
}

void download_close(struct download *download)
{
	outfile_close(&download->file);
	outfile_close(&download->stream);
	folder_close(&download->folder);
}
