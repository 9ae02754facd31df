// SPDX-License-Identifier: GPL-2.0
/* Sends a manifest's arguments to the runner, and fetches them back. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/outfile.h"
#include "launch/launch.h"

/* A chunk fits in the CPU's cache. We fill the next while the runner uploads the last. */
#define CHUNK_BYTES (UINT64_C(4) << 20)

_Static_assert(SAME(IMAGE_1D, RUNNER_1D) && SAME(IMAGE_1D_BUFFER, RUNNER_1D_BUFFER) &&
		       SAME(IMAGE_1D_ARRAY, RUNNER_1D_ARRAY) && SAME(IMAGE_2D, RUNNER_2D) &&
		       SAME(IMAGE_2D_ARRAY, RUNNER_2D_ARRAY) && SAME(IMAGE_3D, RUNNER_3D),
	       "the runner's shapes are the manifest's");

static enum runner_channel channel_kind(const struct argument *argument)
{
	bool is_signed = scalar_is_signed(argument->contents.type);

	if (scalar_is_real(argument->contents.type))
		return RUNNER_REAL;
	if (argument->image.normalized)
		return is_signed ? RUNNER_SNORM : RUNNER_UNORM;
	return is_signed ? RUNNER_SIGNED : RUNNER_UNSIGNED;
}

static int create(struct runner *runner, uint32_t index, const struct argument *argument)
{
	size_t value_bytes = argument->kind == ARGUMENT_VALUE ? argument->bytes : 0;
	const struct runner_request request = { .operation = RUNNER_SET_ARGUMENT,
						.index = index,
						.bytes = sizeof(struct runner_argument) +
							 value_bytes };
	struct runner_argument *description = xcalloc(request.bytes, 1);
	int err;

	description->kind = argument->kind;
	description->bytes = argument->bytes;
	description->memory = argument->memory;
	description->offset = argument->offset;
	description->memory_bytes = argument->memory_bytes;
	description->sampler = argument->sampler;
	memcpy(description->image.size, argument->image.size, sizeof(description->image.size));
	description->image.shape = argument->image.shape;
	description->image.channels = argument->image.channels;
	description->image.channel_kind = channel_kind(argument);
	description->image.channel_bytes = scalar_bytes(argument->contents.type);
	if (value_bytes)
		memcpy(description->value, argument->value, value_bytes);
	err = runner_call(runner, request, description, NULL);
	free(description);
	return err;
}

/* Returns the size of the transfer that begins at @offset. The runner moves an image only whole. */
static uint64_t chunk_bytes(const struct argument *argument, uint64_t offset)
{
	return argument->kind == ARGUMENT_IMAGE ? argument->bytes :
						  MIN(CHUNK_BYTES, argument->bytes - offset);
}

static int upload(struct runner *runner, uint32_t index, const struct argument *argument)
{
	struct runner_request request = { .operation = RUNNER_WRITE, .index = index };
	const struct contents *contents = &argument->contents;
	void *chunk = xcalloc(chunk_bytes(argument, 0), 1);
	unsigned int element = scalar_bytes(contents->type);
	int err = 0;

	for (; !err && request.offset < argument->bytes; request.offset += request.bytes) {
		request.bytes = chunk_bytes(argument, request.offset);
		if (!request.offset || !contents_are_uniform(contents))
			launch_fill(contents, request.offset / element, request.bytes / element,
				    chunk);
		if ((request.offset && runner_receive(runner, NULL)) ||
		    runner_send(runner, request, chunk))
			err = -1;
	}
	free(chunk);
	return err ? -1 : runner_receive(runner, NULL);
}

int launch_set_arguments(const struct launch *launch)
{
	for (uint32_t i = 0; i < launch->manifest->argument_count; i++) {
		const struct argument *argument = &launch->manifest->arguments[i];

		if (create(launch->runner, i, argument) ||
		    (argument->contents.count && upload(launch->runner, i, argument)))
			return fail_within("args[%u]: ", i);
	}
	return 0;
}

int launch_set_values(const struct launch *launch)
{
	for (uint32_t i = 0; i < launch->manifest->argument_count; i++) {
		const struct argument *argument = &launch->manifest->arguments[i];

		if (argument->kind == ARGUMENT_VALUE && create(launch->runner, i, argument))
			return fail_within("args[%u]: ", i);
	}
	return 0;
}

int launch_read(const struct launch *launch, uint32_t index,
		int (*take)(void *context, const void *data, size_t bytes), void *context)
{
	struct runner_request request = { .operation = RUNNER_READ,
					  .index = index,
					  .bytes = sizeof(uint64_t) };
	const struct argument *argument = &launch->manifest->arguments[index];
	int err = 0;

	while (!err && request.offset < argument->bytes) {
		uint64_t bytes = chunk_bytes(argument, request.offset);
		struct runner_answer answer;

		if (runner_call(launch->runner, request, &bytes, &answer))
			err = fail_within("args[%u]: ", index);
		else
			err = take(context, answer.data, MIN(answer.bytes, bytes));
		free(answer.data);
		request.offset += bytes;
	}
	return err;
}

static int write_chunk(void *file, const void *data, size_t bytes)
{
	return outfile_write(file, data, bytes);
}

int launch_save(const struct launch *launch, uint32_t index, const char *path)
{
	struct outfile file;
	bool failed = outfile_open(&file, path) || launch_read(launch, index, write_chunk, &file) ||
		      outfile_commit(&file);

	outfile_close(&file);
	return failed ? -1 : 0;
}

static int sum_chunk(void *context, const void *data, size_t bytes)
{
	uLong *crc = context;

	*crc = crc32_z(*crc, data, bytes);
	return 0;
}

int launch_check_results(const struct launch *launch, struct timing *timing)
{
	for (uint32_t i = 0; i < launch->manifest->argument_count; i++) {
		const struct argument *argument = &launch->manifest->arguments[i];
		uLong crc = 0;

		if (!argument->has_result)
			continue;
		if (launch_read(launch, i, sum_chunk, &crc))
			return -1;
		if (crc != argument->result_crc32) {
			timing->results = RESULTS_DIFFER;
			timing->first_different = i;
			return 0;
		}
		timing->results = RESULTS_EQUAL;
	}
	return 0;
}
