// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/child.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "launch/runner.h"

/* This is the largest pipe that Linux allows without privilege. */
#define PIPE_BYTES (1 << 20)
#define LIST_SIZE 1536

static const char *const type_names[] = {
	[RUNNER_GPU] = "gpu",
	[RUNNER_CPU] = "cpu",
	[RUNNER_OTHER_DEVICE] = "other",
};

static int start(struct runner *runner)
{
	static char *const argv[] = { "soctap-cl", RUNNER_PROTOCOL, NULL };
	int requests[2], replies[2];
	pid_t pid;

	if (pipe2(requests, O_CLOEXEC))
		return fail("cannot make a pipe: %s", strerror(errno));
	runner->requests = requests[1];
	if (pipe2(replies, O_CLOEXEC)) {
		close(requests[0]);
		return fail("cannot make a pipe: %s", strerror(errno));
	}
	runner->replies = replies[0];
	fcntl(runner->requests, F_SETPIPE_SZ, PIPE_BYTES);
	pid = child_start_sibling(
		argv, requests[0], replies[1],
		"build it with make, or for a phone with make android NDK=..., and keep it beside soctap");
	close(requests[0]);
	close(replies[1]);
	runner->pid = MAX(pid, 0);
	return pid < 0 ? -1 : 0;
}

/* Closing the pipes ends a runner that is still alive. Returns its exit status. */
static int stop(struct runner *runner)
{
	pid_t pid = runner->pid;

	if (runner->requests >= 0)
		close(runner->requests);
	if (runner->replies >= 0)
		close(runner->replies);
	runner->requests = -1;
	runner->replies = -1;
	runner->pid = 0;
	return pid ? child_wait(pid) : 0;
}

static int fail_runner_died(struct runner *runner)
{
	int status = stop(runner);

	if (status == SHELL_SIGNAL_BASE + SIGKILL)
		return fail("soctap-cl was killed, perhaps for want of memory");
	if (status > SHELL_SIGNAL_BASE)
		return fail(
			"soctap-cl crashed (%s), in the driver or in the kernel; soctap sim can find an access out of bounds",
			strsignal(status - SHELL_SIGNAL_BASE));
	return fail("soctap-cl ended early, with exit status %d", status);
}

int runner_send(struct runner *runner, struct runner_request request, const void *payload)
{
	if (file_write_all(runner->requests, &request, sizeof(request)) &&
	    file_write_all(runner->requests, payload, request.bytes))
		return 0;
	return fail_runner_died(runner);
}

static int await_reply(struct runner *runner)
{
	const struct timespec timeout = to_timespec(runner->timeout_ns);
	struct pollfd reply = { .fd = runner->replies, .events = POLLIN };

	if (!runner->timeout_ns || TEMP_FAILURE_RETRY(ppoll(&reply, 1, &timeout, NULL)))
		return 0;
	if (runner->pid)
		kill(runner->pid, SIGKILL);
	stop(runner);
	return fail("it did not end within %s, and may hang", duration(runner->timeout_ns).text);
}

int runner_receive(struct runner *runner, struct runner_answer *answer)
{
	struct runner_reply reply;
	char *data;
	int err = 0;

	if (answer)
		*answer = (struct runner_answer){ 0 };
	if (await_reply(runner))
		return -1;
	if (!runner_pipe_read(runner->replies, &reply, sizeof(reply)))
		return fail_runner_died(runner);
	data = xcalloc(reply.bytes + 1, 1);
	if (!runner_pipe_read(runner->replies, data, reply.bytes))
		err = fail_runner_died(runner);
	else if (reply.failed)
		err = fail("%s", data);
	if (answer)
		*answer = (struct runner_answer){ data, reply.bytes };
	else
		free(data);
	return err;
}

int runner_call(struct runner *runner, struct runner_request request, const void *payload,
		struct runner_answer *answer)
{
	if (answer)
		*answer = (struct runner_answer){ 0 };
	return runner_send(runner, request, payload) ? -1 : runner_receive(runner, answer);
}

int runner_receive_into(struct runner *runner, void *reply, size_t bytes)
{
	struct runner_answer answer;
	int err = runner_receive(runner, &answer);

	if (!err && answer.bytes != bytes)
		err = fail("soctap-cl sent %zu bytes for %zu", answer.bytes, bytes);
	if (!err)
		memcpy(reply, answer.data, bytes);
	free(answer.data);
	return err;
}

static bool matches(const struct runner_device *device, size_t index, size_t count,
		    const char *wanted)
{
	uint64_t number;

	/* A number that is too large for an index may be part of a name, as in 4090. */
	if (parse_u64(wanted, &number) && (number < count || !wanted[1]))
		return number == index;
	if (!strcasecmp(wanted, type_names[RUNNER_GPU]) ||
	    !strcasecmp(wanted, type_names[RUNNER_CPU]))
		return !strcasecmp(wanted, type_names[device->type]);
	return strcasestr(device->name, wanted) || strcasestr(device->platform, wanted);
}

/* Returns the index of the first device that @wanted matches, or -1 after a failure. */
static int choose(const struct runner_device *devices, size_t count, const char *wanted)
{
	char list[LIST_SIZE] = "";

	if (!count)
		return fail(
			"the OpenCL library finds no device; install your GPU's driver, or PoCL for the CPU");
	for (size_t i = 0; i < count; i++) {
		if (matches(&devices[i], i, count, wanted ?: type_names[RUNNER_GPU]))
			return (int)i;
		text_append(list, sizeof(list), "%s%zu: %s (%s, %s)", i ? "; " : "", i,
			    devices[i].name, type_names[devices[i].type], devices[i].platform);
	}
	return wanted ? fail("no OpenCL device matches '%s'; the devices are %s", wanted, list) : 0;
}

int runner_open(struct runner *runner, const char *device)
{
	struct runner_request request = { .operation = RUNNER_LIST_DEVICES };
	struct runner_answer answer;
	int index = -1, err;

	/* A runner that has crashed must give us an error, and not a signal. */
	*runner = (struct runner){ .requests = -1,
				   .replies = -1,
				   .old_sigpipe = signal(SIGPIPE, SIG_IGN) };
	if (start(runner))
		return -1;
	if (!runner_call(runner, request, NULL, &answer))
		index = choose(answer.data, answer.bytes / sizeof(runner->device), device);
	if (index >= 0)
		runner->device = ((const struct runner_device *)answer.data)[index];
	free(answer.data);
	if (index < 0)
		return -1;
	request = (struct runner_request){ .operation = RUNNER_OPEN, .index = (uint32_t)index };
	err = runner_call(runner, request, NULL, &answer);
	runner->extensions = answer.data;
	return err ? fail_within("%s: ", runner->device.name) : 0;
}

void runner_close(struct runner *runner)
{
	stop(runner);
	signal(SIGPIPE, runner->old_sigpipe);
	free(runner->extensions);
}

bool runner_has_extension(const struct runner *runner, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = runner->extensions; (at = strstr(at, name)); at += length) {
		if (!at[length] || at[length] == ' ')
			return true;
	}
	return false;
}
