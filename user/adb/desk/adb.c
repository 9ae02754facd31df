// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "adb/desk/adb.h"
#include "adb/string_list.h"
#include "base/alloc.h"
#include "base/child.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"

#define SLOW_NS (2 * NS_PER_S)
#define POLL_US 5000

static pid_t start(const char *serial, const char *const *args, const int streams[3],
		   bool own_group)
{
	struct string_list argv = { 0 };
	pid_t pid;

	string_list_add(&argv, xstrdup("adb"));
	if (serial) {
		string_list_add(&argv, xstrdup("-s"));
		string_list_add(&argv, xstrdup(serial));
	}
	for (; *args; args++)
		string_list_add(&argv, xstrdup(*args));
	signal(SIGCHLD, SIG_DFL);
	pid = child_start_on(
		argv.items, streams, own_group,
		"install Android's platform tools (Debian's adb), and put them on PATH");
	string_list_free(&argv);
	return pid;
}

pid_t adb_start_shell(const char *serial, const char *command, const int streams[3])
{
	return start(serial, (const char *const[]){ "shell", "-T", command, NULL }, streams, true);
}

void adb_read_text(int fd, char text[ADB_TEXT_SIZE])
{
	ssize_t length = MAX(pread(fd, text, ADB_TEXT_SIZE - 1, 0), 0);

	while (length && strchr("\r\n", text[length - 1]))
		length--;
	text[length] = '\0';
}

const char *adb_last_line(const char *text)
{
	const char *end = strrchr(text, '\n');

	return end ? end + 1 : *text ? text : "no reason was given";
}

static int wait_for(pid_t pid, const char *if_slow)
{
	const uint64_t slow_ns = boottime_ns() + SLOW_NS;
	int status;

	while (if_slow && boottime_ns() < slow_ns) {
		if (child_ended(pid, &status))
			return status;
		usleep(POLL_US);
	}
	if (if_slow)
		notice("%s", if_slow);
	return child_wait(pid);
}

/* The output goes to files, because adb may start its server, which would keep a pipe open. */
int adb_call(const char *serial, const char *const *args, const char *if_slow,
	     struct adb_reply *reply)
{
	const int streams[] = { open("/dev/null", O_RDONLY | O_CLOEXEC), file_temporary(),
				file_temporary() };
	const pid_t pid = streams[STDOUT_FILENO] < 0 || streams[STDERR_FILENO] < 0 ?
				  -1 :
				  start(serial, args, streams, false);

	reply->status = pid < 0 ? -1 : wait_for(pid, if_slow);
	adb_read_text(streams[STDOUT_FILENO], reply->out);
	adb_read_text(streams[STDERR_FILENO], reply->err);
	for (size_t i = 0; i < ARRAY_SIZE(streams); i++) {
		if (streams[i] >= 0)
			close(streams[i]);
	}
	return MIN(reply->status, 0);
}
