// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/file.h"
#include "cli/compare_jobs.h"

/* Each simulator holds a compiler and a launch's data, so memory limits them before CPUs do. */
#define MAX_WORKERS 32
#define ERASE_LINE "\r\033[K"

/* It writes the answer to job @number into the temporary file @answer. */
struct worker {
	pid_t pid;
	int answer;
	size_t number;
};

struct jobs {
	json_t *(*job)(const void *context, size_t number);
	const void *context;
	json_t *answers;
	size_t started, running;
	struct worker workers[MAX_WORKERS];
};

static size_t count_workers(void)
{
	cpu_set_t cpus;

	return sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : MIN(CPU_COUNT(&cpus), MAX_WORKERS);
}

static int start_next(struct jobs *jobs)
{
	const int answer = file_temporary();
	pid_t pid;

	if (answer < 0)
		return -1;
	pid = fork();
	if (!pid) {
		FILE *out = allocated(fdopen(answer, "w"));

		_exit(json_dumpf(jobs->job(jobs->context, jobs->started), out, JSON_COMPACT) ||
		      fflush(out));
	}
	if (pid < 0) {
		error_set("cannot start a process: %s", strerror(errno));
		close(answer);
		return -1;
	}
	jobs->workers[jobs->running++] = (struct worker){ pid, answer, jobs->started++ };
	return 0;
}

/* A worker that failed has left no whole answer, so its exit status adds nothing. */
static void take_answer(struct jobs *jobs, struct worker *worker)
{
	FILE *in = allocated(fdopen(worker->answer, "r"));
	json_t *answer = fseek(in, 0, SEEK_SET) ? NULL : json_loadf(in, 0, NULL);

	if (answer)
		json_array_set_new(jobs->answers, worker->number, answer);
	fclose(in);
	*worker = jobs->workers[--jobs->running];
}

static void await_one(struct jobs *jobs)
{
	const pid_t pid = TEMP_FAILURE_RETRY(wait(NULL));

	for (size_t i = 0; i < jobs->running; i++) {
		if (pid < 0 || jobs->workers[i].pid == pid) {
			take_answer(jobs, &jobs->workers[i]);
			return;
		}
	}
}

json_t *run_jobs(size_t count, json_t *(*job)(const void *context, size_t number),
		 const void *context)
{
	struct jobs jobs = { .job = job, .context = context, .answers = allocated(json_array()) };
	const bool shows_progress = isatty(STDERR_FILENO);
	const size_t most = count_workers();

	/* We may have inherited SIGCHLD as ignored, and then no worker could be waited for. */
	signal(SIGCHLD, SIG_DFL);
	for (size_t i = 0; i < count; i++)
		json_array_append_new(jobs.answers, json_null());
	while (jobs.started < count || jobs.running) {
		if (jobs.started < count && jobs.running < most && !start_next(&jobs))
			continue;
		if (!jobs.running)
			break;
		if (shows_progress)
			fprintf(stderr, ERASE_LINE "soctap: compared %zu of %zu launches",
				jobs.started - jobs.running, count);
		await_one(&jobs);
	}
	if (shows_progress)
		fputs(ERASE_LINE, stderr);
	if (jobs.started == count)
		return jobs.answers;
	json_decref(jobs.answers);
	return NULL;
}
