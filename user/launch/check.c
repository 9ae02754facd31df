// SPDX-License-Identifier: GPL-2.0
/*
 * Checks a manifest's arguments against the kernel and the device before a launch. Given a
 * mismatch, a driver would only return an error code, or crash.
 */
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "launch/launch.h"

_Static_assert(SAME(ARGUMENT_VALUE, RUNNER_VALUE) && SAME(ARGUMENT_BUFFER, RUNNER_BUFFER) &&
		       SAME(ARGUMENT_LOCAL, RUNNER_LOCAL) && SAME(ARGUMENT_IMAGE, RUNNER_IMAGE) &&
		       SAME(ARGUMENT_SAMPLER, RUNNER_SAMPLER),
	       "the runner's kinds are the manifest's");

/* A driver may count some local memory of its own as the kernel's, and still launch it. */
#define DRIVER_LOCAL_BYTES 1024

static const char *const kind_names[] = {
	[RUNNER_VALUE] = "a value",	 [RUNNER_BUFFER] = "a buffer",
	[RUNNER_LOCAL] = "local memory", [RUNNER_IMAGE] = "an image",
	[RUNNER_SAMPLER] = "a sampler",
};

/* Signedness may differ. We know only the name of a typedef, so any value is taken to fit it. */
static bool value_fits(const struct argument *argument, const char *type_name)
{
	enum scalar_type type;
	unsigned int width;

	if (!scalar_parse(type_name, &type, &width))
		return true;
	if (argument->bytes != (uint64_t)scalar_bytes(type) * padded_width(width))
		return false;
	return !argument->width || (scalar_bytes(type) == scalar_bytes(argument->type) &&
				    scalar_is_real(type) == scalar_is_real(argument->type));
}

/* Returns whether the manifest gives what the kernel does not take, and names that in @given. */
static bool find_mismatch(const struct argument *argument, const struct runner_parameter *parameter,
			  struct short_text *given)
{
	text_copy(given->text, sizeof(given->text), kind_names[argument->kind]);
	if (parameter->kind == RUNNER_UNKNOWN)
		return false;
	if (argument->kind == ARGUMENT_SAMPLER && parameter->kind == RUNNER_VALUE)
		return !value_fits(argument, parameter->type);
	if (!SAME(argument->kind, parameter->kind))
		return true;
	if (argument->kind == ARGUMENT_IMAGE) {
		text_copy(given->text, sizeof(given->text), image_type_name(argument->image.shape));
		return text_starts_with(parameter->type, "image") &&
		       strcmp(parameter->type, given->text) != 0;
	}
	if (argument->kind != ARGUMENT_VALUE)
		return false;
	text_copy(given->text, sizeof(given->text),
		  argument->width ? scalar_name(argument->type) : "a structure");
	if (argument->width > 1)
		text_append(given->text, sizeof(given->text), "%u", argument->width);
	return !value_fits(argument, parameter->type);
}

static int check_argument(const struct launch *launch, size_t index)
{
	const struct argument *argument = &launch->manifest->arguments[index];
	const struct runner_parameter *parameter = &launch->kernel->parameters[index];
	const struct runner_device *device = &launch->runner->device;
	struct short_text given;

	if (find_mismatch(argument, parameter, &given))
		return fail("args[%zu]: the kernel takes %s, '%s %s', but this is %s", index,
			    kind_names[parameter->kind], parameter->type, parameter->name,
			    given.text);
	if (argument->contents.count && argument->memory_bytes > device->max_buffer_bytes)
		return fail("args[%zu]: %s is more than %s can allocate at once, %s", index,
			    quantity((double)argument->memory_bytes, "B").text, device->name,
			    quantity((double)device->max_buffer_bytes, "B").text);
	if (argument->offset % device->sub_buffer_alignment)
		return fail("args[%zu].offset: %s can begin a buffer only at a multiple of %" PRIu64
			    " bytes, and not at %" PRIu64,
			    index, device->name, device->sub_buffer_alignment, argument->offset);
	return 0;
}

static int check_local_memory(const struct launch *launch)
{
	const struct runner_device *device = &launch->runner->device;
	const struct manifest *manifest = launch->manifest;
	uint64_t bytes = 0;

	if (launch->kernel->local_bytes > device->local_bytes + DRIVER_LOCAL_BYTES)
		return fail("%s declares %" PRIu64 " bytes of local memory, and %s has %" PRIu64,
			    manifest->kernel, launch->kernel->local_bytes, device->name,
			    device->local_bytes);
	for (size_t i = 0; i < manifest->argument_count; i++) {
		if (manifest->arguments[i].kind != ARGUMENT_LOCAL)
			continue;
		bytes += manifest->arguments[i].bytes;
		if (bytes > device->local_bytes)
			return fail("args[%zu].local: the kernel would need %" PRIu64
				    " bytes of local memory, and %s has %" PRIu64,
				    i, bytes, device->name, device->local_bytes);
	}
	return 0;
}

static int check_required_size(const struct launch *launch)
{
	const uint64_t *required = launch->kernel->required_local, *local = launch->manifest->local;

	if (*local && *required && memcmp(local, required, sizeof(launch->manifest->local)) != 0)
		return fail("local: the kernel requires [%" PRIu64 ", %" PRIu64 ", %" PRIu64 "]",
			    required[0], required[1], required[2]);
	return 0;
}

int launch_check(const struct launch *launch)
{
	const struct manifest *manifest = launch->manifest;

	if (manifest->argument_count != launch->kernel->parameter_count)
		return fail("args: %s takes %" PRIu64 ", but the list has %zu", manifest->kernel,
			    launch->kernel->parameter_count, manifest->argument_count);
	for (size_t i = 0; i < manifest->argument_count; i++) {
		if (check_argument(launch, i))
			return -1;
	}
	return check_local_memory(launch) ? -1 : check_required_size(launch);
}
