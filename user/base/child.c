// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <libgen.h>
#include <paths.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/child.h"
#include "base/error.h"

#define GRACE_POLLS 200
#define GRACE_POLL_US 10000

static int cannot_run(const char *program, int error)
{
	return fail("cannot run '%s': %s; check the command after --", program, strerror(error));
}

/* Returns an errno. */
static int check_file(const char *path)
{
	struct stat file;

	if (access(path, X_OK) || stat(path, &file))
		return errno;
	return S_ISREG(file.st_mode) ? 0 : EACCES;
}

static int find_program(const char *program, char path[PATH_MAX])
{
	const char *folders = getenv("PATH") ?: _PATH_DEFPATH;

	if (strchr(program, '/')) {
		const int error = check_file(program);

		snprintf(path, PATH_MAX, "%s", program);
		return error ? cannot_run(program, error) : 0;
	}
	for (;;) {
		int length = (int)strcspn(folders, ":");

		snprintf(path, PATH_MAX, "%.*s%s%s", length, folders, length ? "/" : "", program);
		if (!check_file(path))
			return 0;
		if (!folders[length])
			return cannot_run(program, ENOENT);
		folders += length + 1;
	}
}

int child_check(const char *program)
{
	char path[PATH_MAX];

	return find_program(program, path);
}

/* A traced process stops as soon as it is loaded. If it is not loaded, its status is the errno. */
static void load_and_stop(char *path)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || ptrace(PTRACE_TRACEME, 0, NULL, NULL))
		_exit(0);
	execv(path, (char *[]){ path, NULL });
	/* A security policy may refuse this only because it is traced. */
	_exit(errno == EPERM ? 0 : errno);
}

int child_try(const char *program)
{
	char path[PATH_MAX];
	int socket = -1, raw = 0;
	const pid_t pid = find_program(program, path) ?: child_fork(&socket);

	if (pid < 0)
		return -1;
	if (!pid)
		load_and_stop(path);
	close(socket);
	TEMP_FAILURE_RETRY(waitpid(pid, &raw, 0));
	if (WIFSTOPPED(raw)) {
		kill(pid, SIGKILL);
		return child_wait(pid) < 0 ? -1 : 0;
	}
	return WIFEXITED(raw) && WEXITSTATUS(raw) ? cannot_run(program, WEXITSTATUS(raw)) : 0;
}

/* Returns an errno. */
static int spawn(pid_t *pid, const char *program, char *const *argv,
		 const posix_spawn_file_actions_t *actions, bool own_group)
{
	posix_spawnattr_t attributes;
	sigset_t signals;
	int err;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
						      (own_group ? POSIX_SPAWN_SETPGROUP : 0));
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	posix_spawnattr_setsigdefault(&attributes, &signals);
	err = posix_spawnp(pid, program, actions, &attributes, argv, environ);
	posix_spawnattr_destroy(&attributes);
	return err;
}

pid_t child_start(char *const *argv)
{
	pid_t pid;
	int err = spawn(&pid, argv[0], argv, NULL, false);

	return err ? cannot_run(argv[0], err) : pid;
}

/* Where a stream is -1, the child inherits ours. */
static pid_t start_on(const char *program, char *const *argv, const int streams[3], bool own_group,
		      const char *advice)
{
	posix_spawn_file_actions_t actions;
	pid_t pid;
	int err;

	posix_spawn_file_actions_init(&actions);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (streams[fd] >= 0)
			posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
	}
	err = spawn(&pid, program, argv, &actions, own_group);
	posix_spawn_file_actions_destroy(&actions);
	return err ? fail("cannot run %s: %s; %s", program, strerror(err), advice) : pid;
}

pid_t child_start_on(char *const *argv, const int streams[3], bool own_group, const char *advice)
{
	return start_on(argv[0], argv, streams, own_group, advice);
}

char *sibling_path(const char *name)
{
	char self[PATH_MAX] = "";

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) >= 0)
		return xasprintf("%s/%s", dirname(self), name);
	error_set("cannot find %s without /proc/self/exe: %s", name, strerror(errno));
	return NULL;
}

pid_t child_start_sibling(char *const *argv, int input, int output, const char *advice)
{
	char *path = sibling_path(argv[0]);
	pid_t pid;

	if (!path)
		return -1;
	pid = start_on(path, argv, (const int[]){ input, output, -1 }, false, advice);
	free(path);
	return pid;
}

static int shell_status(int raw)
{
	return WIFEXITED(raw) ? WEXITSTATUS(raw) : SHELL_SIGNAL_BASE + WTERMSIG(raw);
}

int child_wait(pid_t pid)
{
	int raw;

	if (TEMP_FAILURE_RETRY(waitpid(pid, &raw, 0)) != pid)
		return fail("cannot wait for process %d: %s", pid, strerror(errno));
	return shell_status(raw);
}

bool child_ended(pid_t pid, int *status)
{
	int raw;

	if (waitpid(pid, &raw, WNOHANG) != pid)
		return false;
	*status = shell_status(raw);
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

pid_t child_fork(int *socket)
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail("cannot open a socket: %s", strerror(errno));
	/* We may have inherited SIGCHLD as ignored, and then the child could not be waited for. */
	signal(SIGCHLD, SIG_DFL);
	pid = fork();
	*socket = pid ? ends[0] : ends[1];
	close(pid ? ends[1] : ends[0]);
	if (pid >= 0)
		return pid;
	close(*socket);
	return fail("cannot start a process: %s", strerror(errno));
}
