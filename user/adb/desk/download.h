/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Saves the files and folders that the phone sends back.
 *
 * Only a name that the user gave to -o may replace an existing file. A name that comes from the
 * phone is never trusted that far: if it is taken, the new file or folder gets a number.
 */
#ifndef ADB_DESK_DOWNLOAD_H
#define ADB_DESK_DOWNLOAD_H

#include "adb/desk/folder.h"
#include "adb/desk/remote_command.h"
#include "adb/frame.h"
#include "base/outfile.h"

/*
 * Set @remote and @flags, and zero the rest.
 *
 * @flags:    the job_flags of the job whose results arrive
 * @file:     the file whose DATA frames are arriving
 * @stream:   receives the command's standard output, when a fetch is to save that in a file
 * @folder:   the folder whose entries are arriving
 * @announce: the user must be told where the result went, because the command does not know
 */
struct download {
	const struct remote_command *remote;
	uint32_t flags;
	struct outfile file, stream;
	struct folder folder;
	bool announce;
};

/* Prepares for a fetch, once the phone has sent the job_flags of the job that it found. */
int download_resume(struct download *download, uint32_t flags);
/* Handles a frame that belongs to a result or to a trigger's file. */
int download_handle_frame(struct download *download, const struct frame *frame);
/* Commits the saved standard output. Call it when the exit status has arrived. */
int download_finish(struct download *download);
void download_close(struct download *download);

#endif
