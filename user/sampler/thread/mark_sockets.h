/* SPDX-License-Identifier: GPL-2.0 */
/* What the two ends of a direct recording's marks agree on. */
#ifndef SAMPLER_THREAD_MARK_SOCKETS_H
#define SAMPLER_THREAD_MARK_SOCKETS_H

#include <poll.h>
#include <unistd.h>

#include "base/macros.h"

#define ANSWERING_SOCKET "soctap-marks-answered"
#define TAKEN "+"
#define REFUSED "-"
/* This is how long either side of a connection waits for the other. */
#define PATIENCE_MS 2000

static inline bool await_input(int fd, int patience_ms)
{
	struct pollfd input = { .fd = fd, .events = POLLIN };

	return TEMP_FAILURE_RETRY(poll(&input, 1, patience_ms)) > 0;
}

#endif
