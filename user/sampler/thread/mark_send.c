// SPDX-License-Identifier: GPL-2.0
/* soctap mark's side of the marks for direct recordings. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/socket.h"
#include "sampler/thread/mark_sockets.h"
#include "sampler/thread/marks.h"

/* A refusal may come before the text is sent, so only the answer tells whether this failed. */
int direct_mark_send(enum mark_kind kind, const char *text)
{
	const int fd = socket_connect(ANSWERING_SOCKET, SOCK_SEQPACKET | SOCK_NONBLOCK);
	char *written;

	if (fd < 0)
		return -errno;
	written = xasprintf("%c|%s", "IBE"[kind], text);
	socket_send(fd, written, -1);
	free(written);
	return fd;
}

int direct_mark_await(int sent)
{
	char answer[2];
	bool has_answered;

	if (sent < 0)
		return -sent;
	has_answered = await_input(sent, PATIENCE_MS);
	/* From here on no answer can be sent, so both sides agree on whether the mark counts. */
	shutdown(sent, SHUT_RD);
	/* A recording that refuses closes with our text unread. The reset then comes before its answer. */
	if (socket_receive(sent, answer, sizeof(answer), NULL) < 0 && errno == ECONNRESET)
		socket_receive(sent, answer, sizeof(answer), NULL);
	close(sent);
	if (*answer)
		return strcmp(answer, TAKEN) == 0 ? 0 : EPERM;
	return has_answered ? ECONNREFUSED : EAGAIN;
}
