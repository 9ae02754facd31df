// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"
#include "adb/phone/helper.h"
#include "adb/phone/relay.h"
#include "adb/phone/results.h"
#include "adb/phone/supervisor.h"
#include "adb/phone/triggers.h"
#include "adb/tools.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/options.h"

#define FROM_DESK STDIN_FILENO
#define TO_DESK STDOUT_FILENO
#define ANDROID_SHELL_ID 2000

/* Without this, a folder that was made under "adb root" would lock the shell user out later. */
static void give_home_to_shell(const char *home)
{
	char *folder = path_folder(home);
	struct stat parent;

	if (!geteuid() && !stat(folder, &parent) && parent.st_uid == ANDROID_SHELL_ID &&
	    lchown(home, parent.st_uid, parent.st_gid))
		warning("cannot give %s to the shell user: %s", home, strerror(errno));
	free(folder);
}

/*
 * Pulling the cable may restart adbd, and init then kills every process in adbd's cgroup, which has
 * a name like /uid_0/pid_900. Only root can leave it. The hierarchy is at /sys/fs/cgroup since
 * Android 12, and was at /acct before.
 */
static void leave_cgroup_of_adbd(void)
{
	static const char *const root_groups[] = { "/sys/fs/cgroup/cgroup.procs",
						   "/acct/cgroup.procs" };
	char groups[1024];

	if (!file_read_text(groups, sizeof(groups), "/proc/self/cgroup") ||
	    !strstr(groups, "/uid_0/pid_"))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(root_groups); i++) {
		const int fd = open(root_groups[i], O_WRONLY | O_CLOEXEC);

		if (fd < 0)
			continue;
		dprintf(fd, "%d", getpid());
		close(fd);
	}
}

static int print_inventory(const char *home)
{
	printf(INVENTORY_LABEL " %zx", job_count_waiting(home));
	for (int tool = 0; tool < TOOL_COUNT; tool++) {
		char *path = xasprintf("%s/%s", home, tool_names[tool]);

		printf(" %" PRIx64, tool_checksum(path));
		free(path);
	}
	putchar('\n');
	return EXIT_DONE;
}

static bool await_receipt(void)
{
	struct frame frame = { 0 };

	while (frame_read(FROM_DESK, &frame)) {
		if (frame.type == FRAME_RECEIPT)
			return true;
	}
	return false;
}

/*
 * Sends the results and the exit status, and deletes them once the desk has confirmed. @request
 * holds the flags that the desk has just sent, which for a fetch differ from the job's.
 */
static int deliver(const struct adb_job *job, uint32_t request, int status)
{
	struct trigger_files triggers = { 0 };
	int err;

	if ((job->flags & JOB_DURABLE) && !job_exists(job))
		return fail("another soctap --adb has fetched it");
	err = request & JOB_DISCARD ? 0 : results_send(TO_DESK, job, status);
	if (request & JOB_BRINGS_TRIGGERS)
		triggers_find(job->home, &triggers);
	for (size_t i = 0; !err && i < triggers.paths.count; i++)
		err = results_send_file(TO_DESK, FRAME_TRIGGER, 0,
					trigger_desk_path(job->home, triggers.paths.items[i]),
					triggers.paths.items[i]);
	if (!err && frame_write_number(TO_DESK, FRAME_STATUS, (uint32_t)status) &&
	    await_receipt()) {
		job_remove(job);
		if (request & JOB_BRINGS_TRIGGERS)
			triggers_remove(job->home, &triggers);
	}
	triggers_free(&triggers);
	return err;
}

static bool has_triggers(const struct adb_job *job)
{
	struct trigger_files triggers = { 0 };
	bool found;

	triggers_find(job->home, &triggers);
	found = triggers.paths.count;
	triggers_free(&triggers);
	return found;
}

/* Serves a fetch. Returns the exit status of the job that it finds, or -1. */
static int resume(struct adb_job *job, uint32_t request)
{
	const int found = job_resume(job, request & JOB_FORCE);

	if (found < 0)
		return -1;
	if (found) {
		frame_write_text(TO_DESK, FRAME_JOB, job->flags, job->name);
		return relay_run(job, supervisor_connect(job), FROM_DESK, TO_DESK);
	}
	if ((request & JOB_BRINGS_TRIGGERS) && has_triggers(job))
		return EXIT_DONE;
	if (job_resume(job, true) > 0)
		return fail(
			"another soctap --adb still follows the recording; if that has lost its link, add --force");
	return fail("nothing waits on the phone");
}

static int run_new(const struct adb_job *job)
{
	int supervisor;

	if (!(job->flags & JOB_DURABLE)) {
		const int status = supervisor_run(job, FROM_DESK, TO_DESK);

		job_remove(job);
		return status;
	}
	supervisor = supervisor_detach(job);
	if (supervisor >= 0)
		return relay_run(job, supervisor, FROM_DESK, TO_DESK);
	job_remove(job);
	return -1;
}

static int serve_job(struct adb_job *job)
{
	uint32_t request;
	int status;

	if (job_receive(job, FROM_DESK)) {
		job_remove(job);
		return -1;
	}
	request = job->flags;
	status = request & JOB_FETCH ? resume(job, request) : run_new(job);
	return status < 0 ? -1 : deliver(job, request, status);
}

static int serve(const char *home)
{
	struct adb_job job = { .home = home, .lock = -1 };

	/* When the link breaks, adbd sends SIGHUP and closes our streams. We act on the latter. */
	signal(SIGHUP, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	give_home_to_shell(home);
	leave_cgroup_of_adbd();
	if (file_write_all(TO_DESK, GREETING, strlen(GREETING)) && serve_job(&job))
		frame_write_text(TO_DESK, FRAME_FAILURE, 0, error_text());
	job_free(&job);
	return EXIT_DONE;
}

int helper_run(const char *program, const char *verb)
{
	char *home = path_folder(program);
	int status;

	if (!strcmp(verb, HELPER_INVENTORY))
		status = print_inventory(home);
	else if (!strcmp(verb, HELPER_SERVE))
		status = serve(home);
	else
		status = fail_usage(HELPER_OPTION " is for soctap --adb alone; see soctap --help");
	free(home);
	return status;
}
