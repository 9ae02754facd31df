// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <paths.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/error.h"

#define SHELL_SIGNAL_BASE 128
#define GRACE_POLLS 200
#define GRACE_POLL_US 10000

static int cannot_run(const char *program, int error)
{
	return fail("cannot run '%s': %s; check the command after --", program, strerror(error));
}

int child_check(const char *program)
{
	const char *folders = getenv("PATH") ?: _PATH_DEFPATH;
	char path[PATH_MAX];

	if (strchr(program, '/'))
		return access(program, X_OK) ? cannot_run(program, errno) : 0;
	for (;;) {
		int length = (int)strcspn(folders, ":");

		snprintf(path, sizeof(path), "%.*s%s%s", length, folders, length ? "/" : "",
			 program);
		if (!access(path, X_OK))
			return 0;
		if (!folders[length])
			return cannot_run(program, ENOENT);
		folders += length + 1;
	}
}

pid_t child_start(char *const *argv)
{
	posix_spawnattr_t attributes;
	sigset_t signals;
	pid_t pid;
	int err;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	posix_spawnattr_setsigdefault(&attributes, &signals);
	err = posix_spawnp(&pid, argv[0], NULL, &attributes, argv, environ);
	posix_spawnattr_destroy(&attributes);
	return err ? cannot_run(argv[0], err) : pid;
}

bool child_ended(pid_t pid, int *status)
{
	int raw;

	if (waitpid(pid, &raw, WNOHANG) != pid)
		return false;
	*status = WIFEXITED(raw) ? WEXITSTATUS(raw) : SHELL_SIGNAL_BASE + WTERMSIG(raw);
	return true;
}

void child_terminate(pid_t pid)
{
	int status;

	kill(pid, SIGTERM);
	for (int i = 0; i < GRACE_POLLS; i++) {
		if (child_ended(pid, &status))
			return;
		usleep(GRACE_POLL_US);
	}
	kill(pid, SIGKILL);
	waitpid(pid, &status, 0);
}
