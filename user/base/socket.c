// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/socket.h"

union control {
	struct cmsghdr aligned;
	char room[CMSG_SPACE(sizeof(int))];
};

static int open_socket(const char *name, int type, bool binds)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const socklen_t size =
		(socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name));
	int fd = socket(AF_UNIX, type | SOCK_CLOEXEC, 0), error;

	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "%s", name);
	if (fd < 0 || !(binds ? bind(fd, (struct sockaddr *)&address, size) :
				connect(fd, (struct sockaddr *)&address, size)))
		return fd;
	error = errno;
	close(fd);
	errno = error;
	return -1;
}

int socket_bind(const char *name, int type)
{
	return open_socket(name, type, true);
}

int socket_connect(const char *name, int type)
{
	return open_socket(name, type, false);
}

bool socket_send(int socket, const char *text, int fd)
{
	struct iovec data = { (void *)text, strlen(text) };
	struct msghdr message = { .msg_iov = &data, .msg_iovlen = 1 };
	union control control = { .aligned = { .cmsg_len = CMSG_LEN(sizeof(fd)),
					       .cmsg_level = SOL_SOCKET,
					       .cmsg_type = SCM_RIGHTS } };

	if (fd >= 0) {
		memcpy(control.room + CMSG_LEN(0), &fd, sizeof(fd));
		message.msg_control = &control;
		message.msg_controllen = CMSG_SPACE(sizeof(fd));
	}
	return sendmsg(socket, &message, MSG_NOSIGNAL) >= 0;
}

ssize_t socket_receive(int socket, char *text, size_t size, int *fd)
{
	struct iovec data = { text, size - 1 };
	union control control;
	struct msghdr message = { .msg_iov = &data,
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = fd ? sizeof(control) : 0 };
	ssize_t length = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC));

	text[MAX(length, 0)] = '\0';
	if (fd)
		*fd = -1;
	for (struct cmsghdr *item = length > 0 ? CMSG_FIRSTHDR(&message) : NULL; item;
	     item = CMSG_NXTHDR(&message, item)) {
		if (item->cmsg_type == SCM_RIGHTS && fd)
			memcpy(fd, CMSG_DATA(item), sizeof(*fd));
	}
	return length;
}

bool uid_is_trusted(uid_t uid)
{
	return !uid || uid == geteuid();
}

uid_t socket_peer(int socket)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) ? (uid_t)-1 : peer.uid;
}
