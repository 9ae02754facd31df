// SPDX-License-Identifier: GPL-2.0
/* Creates a kernel's arguments, and moves their data. */
#include "opencl/formats.h"
#include "opencl/state.h"

static cl_mem create_buffer(const struct runner_state *state, size_t bytes)
{
	cl_int status;
	cl_mem buffer = cl.CreateBuffer(state->context, CL_MEM_READ_WRITE, bytes, NULL, &status);

	return check(status, "allocate the buffer") ? NULL : buffer;
}

cl_mem create_memory(const struct runner_state *state, const struct argument *argument)
{
	cl_image_desc description;
	cl_image_format format;
	cl_int status;
	cl_mem image;

	if (!argument->is_image)
		return create_buffer(state, argument->bytes);
	format = image_format(&argument->image);
	description = image_description(&argument->image, argument->backing);
	image = cl.CreateImage(state->context, CL_MEM_READ_WRITE, &format, &description, NULL,
			       &status);
	return check(status, "create an image of this size and format") ? NULL : image;
}

static int set_image(const struct runner_state *state, struct argument *argument,
		     const struct runner_argument *given)
{
	argument->bytes = given->bytes;
	argument->is_image = true;
	argument->image = given->image;
	argument->borrows_memory = given->memory < (size_t)(argument - state->arguments);
	if (argument->borrows_memory) {
		argument->memory = state->arguments[given->memory].memory;
		return 0;
	}
	if (given->image.shape == RUNNER_1D_BUFFER) {
		argument->backing = create_buffer(state, argument->bytes);
		if (!argument->backing)
			return -1;
	}
	argument->memory = create_memory(state, argument);
	return argument->memory ? 0 : -1;
}

/* Returns the object of an earlier argument that has just the same bytes, or NULL. */
static cl_mem find_alias(const struct runner_state *state, const struct argument *argument)
{
	for (const struct argument *other = state->arguments; other < argument; other++) {
		if (other->allocation == argument->allocation &&
		    other->offset == argument->offset && other->bytes == argument->bytes)
			return other->memory;
	}
	return NULL;
}

static int set_buffer(const struct runner_state *state, struct argument *argument,
		      const struct runner_argument *given)
{
	const cl_buffer_region region = { given->offset, given->bytes };
	cl_int status;

	argument->bytes = given->bytes;
	argument->offset = given->offset;
	if (!argument->bytes)
		return 0;
	argument->borrows_allocation = given->memory < (size_t)(argument - state->arguments);
	argument->allocation = argument->borrows_allocation ?
				       state->arguments[given->memory].allocation :
				       create_buffer(state, given->memory_bytes);
	if (!argument->allocation)
		return -1;
	argument->memory = given->bytes == given->memory_bytes ? argument->allocation :
								 find_alias(state, argument);
	argument->borrows_memory = argument->memory;
	if (argument->memory)
		return 0;
	if (!cl.CreateSubBuffer)
		return fail("it is a part of its memory, and the driver has no clCreateSubBuffer");
	argument->memory = cl.CreateSubBuffer(argument->allocation, CL_MEM_READ_WRITE,
					      CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
	return check(status, "make it a sub-buffer of its memory");
}

static int set_sampler(const struct runner_state *state, struct argument *argument, uint32_t bits)
{
	const struct sampler_settings settings = sampler_to_opencl(bits);
	cl_int status;

	argument->sampler = cl.CreateSampler(state->context, settings.is_normalized,
					     settings.address, settings.filter, &status);
	return check(status, "create the sampler");
}

int set_argument(struct runner_state *state, struct call *call)
{
	const struct runner_argument *given = call->payload;
	struct argument *argument = call->argument;
	size_t bytes = given->bytes;
	const void *value = NULL;
	cl_int status;

	release_argument(argument);
	if (given->kind == RUNNER_VALUE) {
		value = given->value;
	} else if (given->kind == RUNNER_SAMPLER) {
		if (set_sampler(state, argument, given->sampler))
			return -1;
		value = &argument->sampler;
		bytes = sizeof(cl_sampler);
	} else if (given->kind != RUNNER_LOCAL) {
		if (given->kind == RUNNER_IMAGE ? set_image(state, argument, given) :
						  set_buffer(state, argument, given))
			return -1;
		value = &argument->memory;
		bytes = sizeof(cl_mem);
	}
	status = cl.SetKernelArg(state->kernel, call->request.index, bytes, value);
	if (status == CL_INVALID_ARG_SIZE)
		return fail("it has %zu bytes, which is not the size of the kernel's parameter",
			    bytes);
	return check(status, "pass it to the kernel");
}

void release_argument(struct argument *argument)
{
	const cl_mem memories[] = {
		argument->pristine,
		argument->borrows_memory ? NULL : argument->memory,
		argument->backing,
		argument->borrows_allocation ? NULL : argument->allocation,
	};

	for (size_t i = 0; i < ARRAY_SIZE(memories); i++) {
		if (memories[i])
			cl.ReleaseMemObject(memories[i]);
	}
	if (argument->sampler)
		cl.ReleaseSampler(argument->sampler);
	*argument = (struct argument){ 0 };
}

int write_argument(struct runner_state *state, struct call *call)
{
	const struct argument *argument = call->argument;
	const uint64_t *size = argument->image.size;
	const size_t origin[3] = { 0 }, region[3] = { size[0], size[1], size[2] };
	cl_int status = CL_INVALID_VALUE;

	if (!argument->is_image)
		status = cl.EnqueueWriteBuffer(state->queue, argument->memory, CL_TRUE,
					       call->request.offset, call->request.bytes,
					       call->payload, 0, NULL, NULL);
	else if (call->request.bytes == argument->bytes)
		status = cl.EnqueueWriteImage(state->queue, argument->memory, CL_TRUE, origin,
					      region, 0, 0, call->payload, 0, NULL, NULL);
	return check(status, "copy its data to the device");
}

int read_argument(struct runner_state *state, struct call *call)
{
	const struct argument *argument = call->argument;
	const uint64_t *size = argument->image.size, bytes = *(const uint64_t *)call->payload;
	const size_t origin[3] = { 0 }, region[3] = { size[0], size[1], size[2] };
	void *data = make_reply(call, bytes);
	cl_int status = CL_INVALID_VALUE;

	if (!argument->is_image)
		status = cl.EnqueueReadBuffer(state->queue, argument->memory, CL_TRUE,
					      call->request.offset, bytes, data, 0, NULL, NULL);
	else if (bytes == argument->bytes)
		status = cl.EnqueueReadImage(state->queue, argument->memory, CL_TRUE, origin,
					     region, 0, 0, data, 0, NULL, NULL);
	return check(status, "copy its data from the device");
}
