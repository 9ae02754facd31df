// SPDX-License-Identifier: GPL-2.0
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/socket.h"
#include "interposer/link.h"

static struct tally_table *table;
static char socket_name[64];

/* The program may change its environment before its first launch. */
__attribute__((__constructor__)) static void note_socket_name(void)
{
	const char *name = getenv(INTERPOSER_VARIABLE);

	if (name && !*socket_name)
		snprintf(socket_name, sizeof(socket_name), "%s", name);
}

bool link_send(int socket, const void *data, size_t size)
{
	while (size) {
		const ssize_t done = TEMP_FAILURE_RETRY(send(socket, data, size, MSG_NOSIGNAL));

		if (done <= 0)
			return false;
		data = (const char *)data + done;
		size -= (size_t)done;
	}
	return true;
}

bool link_await(int socket)
{
	char reply;

	return runner_pipe_read(socket, &reply, sizeof(reply));
}

/* The name is free for anyone to take once soctap has ended, and the data are the user's own. */
int link_open(enum interposer_request request)
{
	const int socket = *socket_name ?
				   TEMP_FAILURE_RETRY(socket_connect(socket_name, SOCK_STREAM)) :
				   -1;
	const char byte = (char)request;

	if (socket < 0 || (uid_is_trusted(socket_peer(socket)) && link_send(socket, &byte, 1)))
		return socket;
	close(socket);
	return -1;
}

static void map_table(void)
{
	struct tally_table *mapped = MAP_FAILED;
	struct stat file;
	char reply[2];
	int fd = -1, socket;

	/* Another library's constructor may launch before ours has run. */
	note_socket_name();
	socket = link_open(REQUEST_TABLE);
	if (socket < 0)
		return;
	socket_receive(socket, reply, sizeof(reply), &fd);
	close(socket);
	if (fd < 0)
		return;
	if (!fstat(fd, &file) && file.st_size == sizeof(*table))
		mapped = mmap(NULL, sizeof(*table), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	if (mapped != MAP_FAILED && mapped->version == INTERPOSER_VERSION)
		table = mapped;
}

struct tally_table *link_table(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, map_table);
	return table;
}
