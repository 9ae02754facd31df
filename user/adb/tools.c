// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "adb/tools.h"

const char *const tool_names[TOOL_COUNT] = {
	[TOOL_SOCTAP] = "soctap",
	[TOOL_RUNNER] = "soctap-cl",
	[TOOL_MODULE] = "soctap.ko",
	[TOOL_INTERPOSER] = "libsoctap-kernels.so",
};

uint64_t tool_checksum(const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	uint8_t chunk[64 << 10];
	uint64_t size = 0, crc = 0;
	ssize_t length;

	if (fd < 0)
		return 0;
	while ((length = read(fd, chunk, sizeof(chunk))) > 0) {
		crc = crc32(crc, chunk, (uInt)length);
		size += (uint64_t)length;
	}
	close(fd);
	return length ? 0 : (size << 32) | crc;
}
