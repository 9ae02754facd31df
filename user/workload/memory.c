// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/error.h"
#include "workload/memory.h"

static bool share_memory(const struct argument *a, const struct argument *b)
{
	return a == b ||
	       (a->memory_name && b->memory_name && !strcmp(a->memory_name, b->memory_name));
}

/* OpenCL has no way to make two kinds of image of one memory. */
static bool may_share(const struct argument *a, const struct argument *b)
{
	return a->kind == b->kind &&
	       (a->kind != ARGUMENT_IMAGE ||
		(a->contents.type == b->contents.type && a->image.shape == b->image.shape &&
		 a->image.channels == b->image.channels &&
		 a->image.normalized == b->image.normalized &&
		 !memcmp(a->image.size, b->image.size, sizeof(a->image.size))));
}

int memory_lay_out(struct manifest *manifest)
{
	for (size_t i = 0; i < manifest->argument_count; i++) {
		struct argument *argument = &manifest->arguments[i];

		for (size_t j = manifest->argument_count; j--;) {
			const struct argument *other = &manifest->arguments[j];

			if (!share_memory(argument, other))
				continue;
			if (!may_share(argument, other))
				return fail(
					"args[%zu].memory: it is args[%zu]'s too, but an image shares only with images of the same size and format",
					i, j);
			argument->memory = j;
			argument->memory_bytes = MAX(argument->memory_bytes,
						     other->offset + other->bytes);
		}
	}
	return 0;
}

/* The bytes may straddle several elements. The rest of the last one comes with them. */
static uint64_t read_contents(const struct contents *contents, uint64_t offset, uint64_t bytes)
{
	const unsigned int size = scalar_bytes(contents->type);
	uint64_t number = 0;

	for (unsigned int done = 0; done < bytes;) {
		unsigned int within = (offset + done) & (size - 1);

		number |= contents_element(contents, (offset + done) >> __builtin_ctz(size)) >>
			  8 * within << 8 * done;
		done += size - within;
	}
	return number;
}

uint64_t memory_initial(const struct manifest *manifest, size_t memory, uint64_t offset,
			unsigned int bytes)
{
	const size_t end = manifest->arguments[memory].memory_name ? manifest->argument_count :
								     memory + 1;
	uint64_t number = 0;

	for (size_t i = memory; i < end; i++) {
		const struct argument *buffer = &manifest->arguments[i];
		uint64_t from = MAX(offset, buffer->offset), bits;
		uint64_t to = MIN(offset + bytes, buffer->offset + buffer->bytes);

		if (buffer->memory != memory || from >= to)
			continue;
		bits = read_contents(&buffer->contents, from - buffer->offset, to - from);
		memcpy((uint8_t *)&number + (from - offset), &bits, to - from);
	}
	return number;
}
