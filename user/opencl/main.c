// SPDX-License-Identifier: GPL-2.0
/* soctap-cl, the runner: it serves the requests of protocol.h, one at a time. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "opencl/state.h"

/* What must be set up before an operation. Each need includes those above it. */
enum need {
	NEEDS_NOTHING,
	NEEDS_DEVICE,
	NEEDS_PROGRAM,
	NEEDS_KERNEL,
	NEEDS_ARGUMENT,
	NEEDS_MEMORY,
};

static const struct operation_handler {
	int (*run)(struct runner_state *state, struct call *call);
	enum need need;
	size_t least_bytes;
} operations[RUNNER_OPERATIONS] = {
	[RUNNER_LIST_DEVICES] = { list_devices, NEEDS_NOTHING, 0 },
	[RUNNER_OPEN] = { open_device, NEEDS_NOTHING, 0 },
	[RUNNER_BUILD] = { build_program, NEEDS_DEVICE, 0 },
	[RUNNER_SELECT] = { select_kernel, NEEDS_PROGRAM, 0 },
	[RUNNER_SET_ARGUMENT] = { set_argument, NEEDS_ARGUMENT, sizeof(struct runner_argument) },
	[RUNNER_WRITE] = { write_argument, NEEDS_MEMORY, 0 },
	[RUNNER_READ] = { read_argument, NEEDS_MEMORY, sizeof(uint64_t) },
	[RUNNER_WATCH] = { watch_argument, NEEDS_MEMORY, 0 },
	[RUNNER_FIND_CHANGES] = { find_changes, NEEDS_KERNEL, 0 },
	[RUNNER_ASSUME_CHANGES] = { assume_changes, NEEDS_KERNEL, 0 },
	[RUNNER_LAUNCH] = { launch_kernel, NEEDS_KERNEL, sizeof(struct runner_launch) },
	[RUNNER_RESTORE] = { restore_only, NEEDS_KERNEL, 0 },
};

/* Returns the highest need that is met for a request that names argument @index. */
static enum need readiness(const struct runner_state *state, uint32_t index)
{
	if (!state->queue)
		return NEEDS_NOTHING;
	if (!state->program)
		return NEEDS_DEVICE;
	if (!state->kernel)
		return NEEDS_PROGRAM;
	if (index >= state->argument_count)
		return NEEDS_KERNEL;
	return state->arguments[index].memory ? NEEDS_MEMORY : NEEDS_ARGUMENT;
}

static int dispatch(struct runner_state *state, struct call *call)
{
	const struct runner_request *request = &call->request;
	const struct operation_handler *operation;

	if (request->operation >= RUNNER_OPERATIONS)
		return fail("soctap-cl has no operation %u", request->operation);
	operation = &operations[request->operation];
	if (readiness(state, request->index) < operation->need ||
	    request->bytes < operation->least_bytes)
		return fail("soctap-cl is not ready for operation %u", request->operation);
	if (operation->need >= NEEDS_ARGUMENT)
		call->argument = &state->arguments[request->index];
	return operation->run(state, call);
}

static bool send_reply(FILE *out, bool failed, const void *payload, size_t bytes)
{
	const struct runner_reply reply = { .failed = failed, .bytes = bytes };

	return fwrite(&reply, sizeof(reply), 1, out) &&
	       (!bytes || fwrite(payload, bytes, 1, out)) && !fflush(out);
}

static void serve(FILE *out)
{
	struct runner_state state = { 0 };
	char *payload = NULL;
	size_t room = 0;
	bool open = true;

	while (open) {
		struct call call = { 0 };

		if (!runner_pipe_read(STDIN_FILENO, &call.request, sizeof(call.request)))
			break;
		if (call.request.bytes >= room) {
			free(payload);
			room = call.request.bytes + 1;
			payload = allocate(room);
		}
		if (!runner_pipe_read(STDIN_FILENO, payload, call.request.bytes))
			break;
		payload[call.request.bytes] = '\0';
		call.payload = payload;
		if (dispatch(&state, &call))
			open = send_reply(out, true, failure_text(), strlen(failure_text()));
		else
			open = send_reply(out, false, call.reply, call.reply_bytes);
		free(call.reply);
	}
	free(payload);
}

/*
 * Drivers and a kernel's printf() write to standard output, which would corrupt the replies. So the
 * pipe moves to a new descriptor, and standard output goes to standard error.
 */
static FILE *take_standard_output(void)
{
	int fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	return fd < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ? NULL : fdopen(fd, "w");
}

int main(int argc, char **argv)
{
	FILE *out;

	if (argc != 2 || strcmp(argv[1], RUNNER_PROTOCOL) != 0) {
		fputs("soctap-cl: only the soctap of the same build can run this; see soctap run --help\n",
		      stderr);
		return EXIT_FAILURE;
	}
	/* A kernel that never ends would keep us from seeing that soctap has gone. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	/* NVIDIA's cache of builds does not notice that an included file has changed, and keeps no log. */
	setenv("CUDA_CACHE_DISABLE", "1", 0);
	out = take_standard_output();
	if (!out) {
		perror("soctap-cl");
		return EXIT_FAILURE;
	}
	serve(out);
	/* The driver's exit handlers are skipped: they can be slow, and the system frees it all. */
	fflush(stdout);
	_Exit(EXIT_SUCCESS);
}
