// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/child.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/socket.h"
#include "interposer/protocol.h"
#include "kernels/preload.h"

/* Both variables are lists with colons. What the user has set comes first. */
static void append_to(const char *variable, const char *item)
{
	const char *before = getenv(variable) ?: "";
	char *list = xasprintf("%s%s%s", before, *before ? ":" : "", item);

	setenv(variable, list, true);
	free(list);
}

/* LD_PRELOAD has no quotes, so a path with a separator in it is given as a descriptor of ours. */
static int add_library(const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	char by_descriptor[64];

	if (fd < 0)
		return fail(
			"cannot open %s: %s; build it with make, and keep it beside soctap. A phone's needs make android NDK=...",
			path, strerror(errno));
	snprintf(by_descriptor, sizeof(by_descriptor), "/proc/%d/fd/%d", getpid(), fd);
	append_to("LD_PRELOAD", strpbrk(path, " :$") ? by_descriptor : path);
	/* A program with the address sanitizer would refuse to start behind another library. */
	append_to("ASAN_OPTIONS", "verify_asan_link_order=0");
	return 0;
}

int preload_interposer(void)
{
	char *path = sibling_path(INTERPOSER_FILE), name[64];
	const int err = path ? add_library(path) : -1;
	int socket;

	free(path);
	if (err)
		return -1;
	snprintf(name, sizeof(name), "soctap-kernels-%d-%" PRIx64, getpid(), boottime_ns());
	socket = socket_bind(name, SOCK_STREAM | SOCK_NONBLOCK);
	if (socket < 0 || listen(socket, SOMAXCONN))
		return fail("cannot open a socket: %s", strerror(errno));
	setenv(INTERPOSER_VARIABLE, name, true);
	return socket;
}
