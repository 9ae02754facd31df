// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "interposer/arguments.h"
#include "interposer/driver.h"
#include "interposer/hash.h"
#include "opencl/formats.h"

static bool describe_buffer(struct described_argument *argument)
{
	cl_mem_object_type type;
	cl_mem parent = NULL;
	size_t bytes;

	if (!argument->memory)
		return true;
	/* A pipe passes for a buffer among a kernel's parameters. */
	if (!QUERY(cl_extra.GetMemObjectInfo, type, argument->memory, CL_MEM_TYPE) ||
	    type != CL_MEM_OBJECT_BUFFER ||
	    !QUERY(cl_extra.GetMemObjectInfo, bytes, argument->memory, CL_MEM_SIZE))
		return false;
	argument->saved.bytes = bytes;
	(void)QUERY(cl_extra.GetMemObjectInfo, parent, argument->memory,
		    CL_MEM_ASSOCIATED_MEMOBJECT);
	argument->root = parent ?: argument->memory;
	return !parent ||
	       QUERY(cl_extra.GetMemObjectInfo, argument->origin, argument->memory, CL_MEM_OFFSET);
}

static bool describe_image(struct described_argument *argument)
{
	struct runner_image *image = &argument->saved.image;
	cl_image_desc shape = { 0 };
	cl_mem memory = argument->memory;
	cl_image_format format;

	if (!memory || !QUERY(cl_extra.GetMemObjectInfo, shape.image_type, memory, CL_MEM_TYPE) ||
	    !QUERY(cl_extra.GetImageInfo, format, memory, CL_IMAGE_FORMAT) ||
	    !QUERY(cl_extra.GetImageInfo, shape.image_width, memory, CL_IMAGE_WIDTH))
		return false;
	(void)QUERY(cl_extra.GetImageInfo, shape.image_height, memory, CL_IMAGE_HEIGHT);
	(void)QUERY(cl_extra.GetImageInfo, shape.image_depth, memory, CL_IMAGE_DEPTH);
	(void)QUERY(cl_extra.GetImageInfo, shape.image_array_size, memory, CL_IMAGE_ARRAY_SIZE);
	argument->root = memory;
	argument->is_bgra = format.image_channel_order == CL_BGRA;
	if (argument->is_bgra)
		format.image_channel_order = CL_RGBA;
	if (!image_from_opencl(image, &format, &shape))
		return false;
	argument->saved.bytes = image->size[0] * image->size[1] * image->size[2] * image->channels *
				image->channel_bytes;
	return true;
}

static bool describe_sampler(struct described_argument *argument, cl_sampler sampler)
{
	struct sampler_settings settings;

	if (!sampler ||
	    !QUERY(cl_extra.GetSamplerInfo, settings.is_normalized, sampler,
		   CL_SAMPLER_NORMALIZED_COORDS) ||
	    !QUERY(cl_extra.GetSamplerInfo, settings.address, sampler,
		   CL_SAMPLER_ADDRESSING_MODE) ||
	    !QUERY(cl_extra.GetSamplerInfo, settings.filter, sampler, CL_SAMPLER_FILTER_MODE))
		return false;
	argument->saved.sampler = sampler_from_opencl(settings);
	return true;
}

static enum launch_obstacle describe(struct described_argument *argument,
				     const struct kernel_argument *given)
{
	const bool may_be_handle = given->setting == SET_VALUE && given->bytes == sizeof(void *);
	void *handle = may_be_handle ? (void *)(uintptr_t)given->small[0] : NULL;
	const enum runner_kind kind = argument->saved.parameter.kind;

	if (given->setting == SET_SHARED_POINTER)
		return OBSTACLE_SHARED_MEMORY;
	if (given->setting == SET_NEVER)
		return OBSTACLE_ARGUMENT;
	switch (kind) {
	case RUNNER_BUFFER:
		argument->memory = handle;
		return describe_buffer(argument) ? OBSTACLE_NONE : OBSTACLE_ARGUMENT;
	case RUNNER_IMAGE:
		argument->memory = handle;
		return describe_image(argument) ? OBSTACLE_NONE : OBSTACLE_IMAGE_FORMAT;
	case RUNNER_SAMPLER:
		return describe_sampler(argument, handle) ? OBSTACLE_NONE : OBSTACLE_ARGUMENT;
	default:
		argument->saved.bytes = given->bytes;
		/* If handles counted as values, each new buffer would make a launch distinct. */
		if (given->setting == SET_VALUE && (kind == RUNNER_VALUE || !may_be_handle))
			argument->value = argument_value(given);
		return kind == RUNNER_UNKNOWN ? OBSTACLE_NO_PARAMETERS : OBSTACLE_NONE;
	}
}

static bool overlap(const struct described_argument *a, const struct described_argument *b)
{
	return a->root && a->root == b->root && a->origin < b->origin + b->saved.bytes &&
	       b->origin < a->origin + a->saved.bytes;
}

/* Gives @memory to the buffer at @index, and to all that overlap it through any others. */
static void spread_memory(struct described_arguments *arguments, size_t index, uint32_t memory)
{
	for (size_t i = 0; i < arguments->count; i++) {
		struct described_argument *other = &arguments->list[i];

		if (i == index || other->saved.memory || !overlap(&arguments->list[index], other))
			continue;
		other->saved.memory = memory;
		spread_memory(arguments, i, memory);
	}
}

/* Parts of one buffer that do not overlap stay apart, since what lies between them may be huge. */
static void find_shared_memory(struct described_arguments *arguments)
{
	struct described_argument *list = arguments->list;

	for (size_t i = 0; i < arguments->count; i++) {
		if (list[i].root && !list[i].saved.memory)
			spread_memory(arguments, i, (uint32_t)i + 1);
	}
	for (size_t i = 0; i < arguments->count; i++) {
		size_t lowest = list[i].origin;

		for (size_t j = 0; list[i].saved.memory && j < arguments->count; j++) {
			if (list[j].saved.memory == list[i].saved.memory)
				lowest = MIN(lowest, list[j].origin);
		}
		list[i].saved.offset = list[i].origin - lowest;
	}
}

static uint64_t hash_argument(uint64_t hash, const struct described_argument *argument)
{
	const struct saved_argument *saved = &argument->saved;

	if (argument->value)
		return hash_bytes(hash_word(hash, saved->bytes), argument->value, saved->bytes);
	if (saved->parameter.kind == RUNNER_IMAGE)
		hash = hash_bytes(hash, &saved->image, sizeof(saved->image));
	hash = hash_word(hash_word(hash, saved->bytes), saved->offset);
	return hash_word(hash, (uint64_t)saved->memory << 32 | saved->sampler);
}

struct described_arguments *arguments_describe(const struct kernel *kernel,
					       const struct function *function)
{
	static const struct kernel_argument never_set;
	const size_t count = function->parameter_count;
	struct described_arguments *arguments =
		calloc(1, sizeof(*arguments) + count * sizeof(*arguments->list));

	if (!arguments)
		return NULL;
	arguments->function = function;
	arguments->count = count;
	arguments->obstacle = kernel->program.has_source ? OBSTACLE_NONE : OBSTACLE_NO_SOURCE;
	for (size_t i = 0; i < count; i++) {
		enum launch_obstacle obstacle;

		arguments->list[i].saved.parameter = function->parameters[i];
		obstacle = describe(&arguments->list[i], i < kernel->argument_count ?
								 &kernel->arguments[i] :
								 &never_set);
		arguments->obstacle = arguments->obstacle ?: obstacle;
	}
	find_shared_memory(arguments);
	arguments->hash = hash_word(kernel->identity, arguments->obstacle);
	for (size_t i = 0; i < count; i++)
		arguments->hash = hash_argument(arguments->hash, &arguments->list[i]);
	return arguments;
}
