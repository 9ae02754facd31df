// SPDX-License-Identifier: GPL-2.0
/* Reads a manifest's source, and sums it. Captures and manifests store the sum, so it is fixed. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "workload/manifest.h"

char *manifest_source_text(const struct manifest *manifest)
{
	char *source = manifest->text ? xstrdup(manifest->text) :
					file_read_whole(manifest->source, MAX_SOURCE_BYTES);

	if (!source)
		error_prefix("%s: source: ", manifest->path);
	return source;
}

/* Line ends and include folders differ between a desk and a phone, so the sum leaves them out. */
int manifest_source_sum(const struct manifest *manifest, uint32_t *sum)
{
	char *source = manifest_source_text(manifest);
	uLong crc = 0;

	if (!source)
		return -1;
	for (const char *line = source; *line; line += strspn(line, "\r\n")) {
		size_t length = strcspn(line, "\r\n");

		crc = crc32_z(crc, (const Bytef *)line, length);
		line += length;
	}
	for (size_t i = 0; i < manifest->option_count; i++) {
		const char *option = manifest->options[i];

		if (!text_starts_with(option, "-I"))
			crc = crc32_z(crc, (const Bytef *)option, strlen(option) + 1);
	}
	free(source);
	*sum = (uint32_t)crc;
	return 0;
}
