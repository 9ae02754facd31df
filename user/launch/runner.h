/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Starts soctap-cl, the runner, opens one OpenCL device in it, and sends it requests, which
 * opencl/protocol.h describes. Each int function returns 0, or -1 after fail(). After a failure, a
 * @pid of 0 means that the runner has ended; otherwise it can take more requests.
 */
#ifndef LAUNCH_RUNNER_H
#define LAUNCH_RUNNER_H

#include <signal.h>

#include "opencl/protocol.h"

struct runner {
	pid_t pid; /* 0 once it has ended */
	int requests, replies;
	sighandler_t old_sigpipe;
	struct runner_device device;
	char *extensions;
	uint32_t source_sum; /* of the program that it built last */
	/* Unless this is 0, a runner whose reply takes longer is killed. */
	uint64_t timeout_ns;
};

/*
 * @device is an index, "gpu", "cpu" or part of a name. NULL means the first GPU, or else the first
 * device. Call runner_close() even after a failure.
 */
int runner_open(struct runner *runner, const char *device);
void runner_close(struct runner *runner);
bool runner_has_extension(const struct runner *runner, const char *name);

/* A reply's payload, with a NUL after it. The caller frees @data, even after a failure. */
struct runner_answer {
	void *data;
	size_t bytes;
};

/* Sending and receiving are separate, so that the caller can work while the runner does. */
int runner_send(struct runner *runner, struct runner_request request, const void *payload);
/* Waits for the next reply. A NULL @answer discards the payload. */
int runner_receive(struct runner *runner, struct runner_answer *answer);
/* Receives a reply that must have exactly @bytes, which may be 0. */
int runner_receive_into(struct runner *runner, void *reply, size_t bytes);

/* Sends a request and receives its reply. */
int runner_call(struct runner *runner, struct runner_request request, const void *payload,
		struct runner_answer *answer);

#endif
