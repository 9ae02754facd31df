/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the adb program, and chooses the device that it talks to. */
#ifndef ADB_DESK_ADB_H
#define ADB_DESK_ADB_H

#include <sys/types.h>

#include "base/macros.h"

#define ADB_TEXT_SIZE 4096

/*
 * The result of one run of adb. @out and @err hold the start of its standard output and error,
 * without the final newline.
 */
struct adb_reply {
	int status;
	char out[ADB_TEXT_SIZE], err[ADB_TEXT_SIZE];
};

/*
 * Runs adb with @args, which end with NULL, for the device @serial unless that is NULL. If adb
 * takes long, the user is shown @if_slow, unless that is NULL. The call fails only if adb cannot be
 * run: the caller must check @reply->status.
 */
int adb_call(const char *serial, const char *const *args, const char *if_slow,
	     struct adb_reply *reply);
/*
 * Starts @command in the phone's shell, with no terminal, and returns adb's pid. adb gets a process
 * group of its own, so that Ctrl-C does not break the link.
 */
pid_t adb_start_shell(const char *serial, const char *command, const int streams[3]);
/* Reads the start of the temporary file @fd into @text, without the final newline. */
void adb_read_text(int fd, char text[ADB_TEXT_SIZE]);
/*
 * Returns the last line of @text, which is where adb and the shell give the reason for a failure.
 */
const char *adb_last_line(const char *text);

/*
 * Returns the serial of the device to use, for the caller to free. That is @wanted, or else
 * ANDROID_SERIAL, or else the only device. If it is not ready, the error says what to do.
 */
char *adb_choose_device(const char *wanted);

#endif
