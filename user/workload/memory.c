// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "workload/memory.h"

static bool share_memory(const struct argument *a, const struct argument *b)
{
	return a == b ||
	       (a->memory_name && b->memory_name && !strcmp(a->memory_name, b->memory_name));
}

void memory_lay_out(struct manifest *manifest)
{
	for (size_t i = 0; i < manifest->argument_count; i++) {
		struct argument *argument = &manifest->arguments[i];

		for (size_t j = manifest->argument_count; j--;) {
			const struct argument *other = &manifest->arguments[j];

			if (!share_memory(argument, other))
				continue;
			argument->memory = j;
			argument->memory_bytes = MAX(argument->memory_bytes,
						     other->offset + other->bytes);
		}
	}
}

/* The bytes may straddle several elements. */
static uint64_t read_contents(const struct contents *contents, uint64_t offset, unsigned int bytes)
{
	const unsigned int size = scalar_bytes(contents->type);
	uint64_t number = 0;

	for (unsigned int done = 0; done < bytes;) {
		unsigned int within = (offset + done) & (size - 1);

		number |= contents_element(contents, (offset + done) >> __builtin_ctz(size)) >>
			  8 * within << 8 * done;
		done += size - within;
	}
	return number & (UINT64_MAX >> (64 - 8 * bytes));
}

uint64_t memory_initial(const struct manifest *manifest, const struct argument *argument,
			uint64_t offset, unsigned int bytes)
{
	const struct argument *end = manifest->arguments + manifest->argument_count;
	const uint64_t start = argument->offset + offset;
	uint64_t number = read_contents(&argument->contents, offset, bytes);

	for (const struct argument *later = argument + 1; argument->memory_name && later < end;
	     later++) {
		uint64_t from = MAX(start, later->offset), bits;
		uint64_t to = MIN(start + bytes, later->offset + later->bytes);

		if (later->memory != argument->memory || from >= to)
			continue;
		bits = read_contents(&later->contents, from - later->offset,
				     (unsigned int)(to - from));
		memcpy((uint8_t *)&number + (from - start), &bits, to - from);
	}
	return number;
}
