// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/paths.h"
#include "adb/phone/process.h"
#include "base/alloc.h"
#include "base/options.h"

/* The terminal is raw, because the desk's terminal will process the same bytes. */
static bool open_terminal(int *ours, int *theirs)
{
	struct termios settings;

	if (openpty(ours, theirs, NULL, NULL, NULL))
		return false;
	fcntl(*ours, F_SETFD, FD_CLOEXEC);
	fcntl(*theirs, F_SETFD, FD_CLOEXEC);
	tcgetattr(*theirs, &settings);
	cfmakeraw(&settings);
	tcsetattr(*theirs, TCSANOW, &settings);
	return true;
}

static int open_stream(int stream, bool as_terminal, int *ours, int *theirs)
{
	int ends[2];

	if (!as_terminal || !open_terminal(ours, theirs)) {
		if (pipe2(ends, O_CLOEXEC))
			return fail("cannot make a pipe on the phone: %s", strerror(errno));
		*ours = ends[stream == STDIN_FILENO];
		*theirs = ends[stream != STDIN_FILENO];
	}
	fcntl(*ours, F_SETFL, O_NONBLOCK);
	return 0;
}

static int open_streams(int ours[3], int theirs[3], uint32_t flags)
{
	if (open_stream(STDOUT_FILENO, flags & JOB_STDOUT_IS_TERMINAL, &ours[STDOUT_FILENO],
			&theirs[STDOUT_FILENO]) ||
	    open_stream(STDERR_FILENO, flags & JOB_STDERR_IS_TERMINAL, &ours[STDERR_FILENO],
			&theirs[STDERR_FILENO]))
		return -1;
	if (!(flags & JOB_FULL_SCREEN))
		return open_stream(STDIN_FILENO, false, &ours[STDIN_FILENO], &theirs[STDIN_FILENO]);
	ours[STDIN_FILENO] = fcntl(ours[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0);
	theirs[STDIN_FILENO] = fcntl(theirs[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0);
	return 0;
}

/* With the tools on its PATH, a COMMAND can call soctap mark. */
static void set_environment(const struct adb_job *job, const char *folder)
{
	char *path = xasprintf("%s:%s", job->home, getenv("PATH") ?: _PATH_DEFPATH);

	setenv("PATH", path, true);
	setenv("TMPDIR", folder, false);
	for (size_t i = 0; i < job->variables.count; i++)
		putenv(job->variables.items[i]);
	free(path);
}

static int become_command(const struct adb_job *job, const int streams[3])
{
	char *folder = path_folder(job->home);
	sigset_t none;

	setpgid(0, 0);
	/* If the supervisor is killed, nobody is left to stop the command. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(streams[fd], fd);
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	set_environment(job, folder);
	if (!chdir(folder))
		execv(job->arguments.items[0], job->arguments.items);
	free(folder);
	return fail("cannot run %s on the phone: %s", job->arguments.items[0], strerror(errno));
}

static int spawn(struct process *process, const struct adb_job *job, const int streams[3])
{
	process_resize(process, job->window);
	process->pid = fork();
	if (process->pid < 0)
		return fail("cannot start a process on the phone: %s", strerror(errno));
	if (!process->pid)
		_exit(conclude(become_command(job, streams)));
	/* The parent sets the group too, so that it exists for a signal that comes at once. */
	setpgid(process->pid, 0);
	return 0;
}

int process_start(struct process *process, const struct adb_job *job)
{
	struct process theirs = { .streams = { -1, -1, -1 } };
	int err;

	*process = theirs;
	err = open_streams(process->streams, theirs.streams, job->flags) ?:
		      spawn(process, job, theirs.streams);
	process_close(&theirs);
	return err;
}

void process_resize(const struct process *process, uint32_t window)
{
	const struct winsize size = { .ws_row = window >> 16, .ws_col = window & UINT16_MAX };

	ioctl(process->streams[STDOUT_FILENO], TIOCSWINSZ, &size);
}

void process_close_stream(struct process *process, int stream)
{
	if (process->streams[stream] >= 0)
		close(process->streams[stream]);
	process->streams[stream] = -1;
}

void process_close(struct process *process)
{
	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		process_close_stream(process, stream);
}
