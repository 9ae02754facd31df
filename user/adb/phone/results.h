/* SPDX-License-Identifier: GPL-2.0 */
/* Sends a job's files and folders to the desk, over the descriptor @link. */
#ifndef ADB_PHONE_RESULTS_H
#define ADB_PHONE_RESULTS_H

#include "adb/phone/job.h"

/* Sends a frame of @type with @number and @name, and then the contents of the file at @path. */
int results_send_file(int link, enum frame_type type, size_t number, const char *name,
		      const char *path);
/* Sends each output that the command has written. @status is its exit status. */
int results_send(int link, const struct adb_job *job, int status);

#endif
