// SPDX-License-Identifier: GPL-2.0
/* send-marks TEXT...: marks direct recordings by datagrams, as docs/marks.md says for other languages. */
#include <err.h>
#include <stddef.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#define NAME "\0soctap-marks"

int main(int argc, char **argv)
{
	const struct sockaddr_un address = { AF_UNIX, NAME };
	const socklen_t size = offsetof(struct sockaddr_un, sun_path) + sizeof(NAME) - 1;
	const int fd = socket(AF_UNIX, SOCK_DGRAM, 0);

	if (fd < 0)
		err(1, "cannot open a socket");
	for (int i = 1; i < argc; i++) {
		if (sendto(fd, argv[i], strlen(argv[i]), 0, (const void *)&address, size) < 0)
			err(1, "cannot send '%s'", argv[i]);
	}
	return 0;
}
