/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A job is a command that the desk, the user's computer, asked for. A durable job outlives the
 * link. It has a folder on the phone, which keeps its inputs, its results and a log of its output
 * until a desk has received them.
 *
 * A desk follows a job while its helper is connected. The helper then holds a shared lock on the
 * folder, so a folder without a lock is a job that waits for a fetch.
 */
#ifndef ADB_PHONE_JOB_H
#define ADB_PHONE_JOB_H

#include "adb/frame.h"
#include "adb/string_list.h"

/*
 * Set @home, set @lock to -1, and zero the rest.
 *
 * @home:      soctap's folder, which holds the tools and all jobs
 * @folder:    the job's own folder, which exists only if the job is durable or has inputs
 * @lock:      @folder, open and locked; or -1
 * @flags:     a mask of enum job_flags
 * @window:    the size of the desk's terminal, as in FRAME_RESIZE
 * @variables: NAME=VALUE settings for the command's environment
 * @outputs:   the desk's name for each file or folder that the command writes
 */
struct adb_job {
	const char *home;
	char *name, *folder;
	int lock;
	uint32_t flags, window;
	struct string_list arguments, variables, outputs;
};

/* Reads the request up to its START, and stores the files that come with it. */
int job_receive(struct adb_job *job, int link);
/* Counts the jobs that no desk follows. */
size_t job_count_waiting(const char *home);
/* Loads the newest of those jobs into @job. Returns 1, or 0 if there is none, or -1. */
int job_resume(struct adb_job *job, bool even_if_followed);

/* Returns the phone's path of an output, for the caller to free. */
char *job_output_path(const struct adb_job *job, size_t index);
/* Returns the name of the socket on which the job's supervisor listens, for the caller to free. */
char *job_socket_name(const struct adb_job *job);

/* Opens the file that holds the frames of the command's output so far. @flags are open()'s. */
int job_open_log(const struct adb_job *job, int flags);
/* Returns false once another desk has fetched the job. */
bool job_exists(const struct adb_job *job);
void job_remove(const struct adb_job *job);
void job_free(struct adb_job *job);

#endif
