// SPDX-License-Identifier: GPL-2.0
/* The child answers each of its job's two steps with "+", or with "-" and a message. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/child.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/socket.h"
#include "source/gpu/process.h"

/* Setting up a reader takes a few milliseconds, unless it has to wait for a reset of the GPU. */
#define OPEN_PATIENCE_NS NS_PER_S
#define ANSWER_SIZE 512

struct gpu_child {
	const struct gpu_job *job;
	int socket;
};

/* The parent sends nothing, so the socket is readable only once it has closed its end. */
static void *end_with_parent(void *argument)
{
	const struct gpu_child *child = argument;
	char nothing[2];

	socket_receive(child->socket, nothing, sizeof(nothing), NULL);
	if (child->job->orphaned)
		child->job->orphaned(child->job->context);
	_exit(EXIT_FAILURE);
}

/* Signals are for the parent, which still needs the last sample after Ctrl-C. */
static void detach_from_parent(const struct gpu_child *child)
{
	const struct gpu_job *job = child->job;
	int *kept = xcalloc(job->nr_fds + 1, sizeof(*kept));
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setpgid(0, 0);
	prctl(PR_SET_NAME, "soctap-gpu");
	kept[0] = child->socket;
	for (size_t i = 0; i < job->nr_fds; i++)
		kept[i + 1] = job->fds[i];
	file_close_all_but(STDIN_FILENO, kept, job->nr_fds + 1);
	free(kept);
}

static int prepare(struct gpu_child *child)
{
	pthread_t watcher;
	int err;

	detach_from_parent(child);
	/* A hung child would otherwise keep the working directory's file system busy. */
	if (chdir("/"))
		return fail("cannot leave the working directory: %s", strerror(errno));
	err = pthread_create(&watcher, NULL, end_with_parent, child);
	return err ? fail("cannot start a thread: %s", strerror(err)) : 0;
}

static int answer(const struct gpu_child *child, int err)
{
	char *text = err ? xasprintf("-%s", error_text()) : xstrdup("+");

	socket_send(child->socket, text, -1);
	free(text);
	return err;
}

static void run_child(const struct gpu_job *job, int socket)
{
	struct gpu_child child = { job, socket };

	if (!answer(&child, prepare(&child) ?: job->open(job->context)) && job->run)
		answer(&child, job->run(job->context));
	_exit(EXIT_SUCCESS);
}

static int await_answer(const struct gpu_process *process, uint64_t deadline_ns)
{
	const struct timespec patience =
		to_timespec(deadline_ns - MIN(clock_ns(CLOCK_MONOTONIC), deadline_ns));
	struct pollfd child = { .fd = process->socket, .events = POLLIN };
	char text[ANSWER_SIZE];

	if (!TEMP_FAILURE_RETRY(ppoll(&child, 1, &patience, NULL)))
		return GPU_HUNG;
	if (socket_receive(process->socket, text, sizeof(text), NULL) <= 0)
		return fail("GPU sampling broke off, because its process was killed");
	return *text == '+' ? 0 : fail("%s", text + 1);
}

/* A child that has given its last answer has closed its reader, and so ends at once. */
static void end_child(struct gpu_process *process, bool is_hung)
{
	kill(process->pid, SIGKILL);
	if (!is_hung)
		child_wait(process->pid);
	close(process->socket);
}

static int fork_child(struct gpu_process *process, const struct gpu_job *job)
{
	int socket;
	const pid_t pid = child_fork(&socket);

	if (pid < 0)
		return -1;
	if (!pid)
		run_child(job, socket);
	*process = (struct gpu_process){ .pid = pid, .socket = socket };
	return 0;
}

int gpu_process_start(struct gpu_process *process, const struct gpu_job *job)
{
	int result;

	if (fork_child(process, job))
		return -1;
	result = await_answer(process, clock_ns(CLOCK_MONOTONIC) + OPEN_PATIENCE_NS);
	process->has_opened = !result;
	if (result < 0)
		end_child(process, false);
	return result;
}

int gpu_process_finish(struct gpu_process *process, uint64_t deadline_ns)
{
	int result = GPU_HUNG;

	/* A reader that comes too late for its session may fail to start, which is no new fault. */
	if (process->has_opened || !await_answer(process, deadline_ns))
		result = await_answer(process, deadline_ns);
	end_child(process, result == GPU_HUNG);
	return MIN(result, 0);
}

int gpu_process_try(const struct gpu_job *job)
{
	struct gpu_process process;
	int result;

	if (fork_child(&process, job))
		return -1;
	result = await_answer(&process, clock_ns(CLOCK_MONOTONIC) + OPEN_PATIENCE_NS);
	end_child(&process, result == GPU_HUNG);
	return result;
}
