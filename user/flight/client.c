// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/socket.h"
#include "flight/flight.h"

#define PATIENCE_S 30

static int exchange(int daemon, const char *request, char *reply, int *fd)
{
	const struct timeval patience = { .tv_sec = PATIENCE_S };
	ssize_t length = -1;

	if (!uid_is_trusted(socket_peer(daemon)) && geteuid())
		return fail(
			"the flight recorder is another user's; run this as that user, or as root");
	setsockopt(daemon, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (socket_send(daemon, request, -1))
		length = socket_receive(daemon, reply, FLIGHT_REPLY_SIZE, fd);
	if (length <= 0)
		return fail("the flight recorder does not answer; end its process with kill");
	if (*reply != '+')
		return fail("%s", reply + 1);
	memmove(reply, reply + 1, (size_t)length);
	return 1;
}

int flight_ask(const char *request, char reply[FLIGHT_REPLY_SIZE], int *fd)
{
	int daemon = socket_connect(FLIGHT_SOCKET, SOCK_SEQPACKET), result;

	if (daemon < 0)
		return errno == ECONNREFUSED ?
			       0 :
			       fail("cannot reach the flight recorder: %s", strerror(errno));
	result = exchange(daemon, request, reply, fd);
	close(daemon);
	return result;
}
