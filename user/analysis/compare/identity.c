// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <zlib.h>

#include "analysis/compare/identity.h"
#include "base/error.h"
#include "base/text.h"
#include "capture/chunk.h"
#include "metrics/gpu.h"

/* The checksum covers this many elements of a buffer, spread over its length. */
#define SAMPLED_ELEMENTS 4096

static void add_bytes(uint32_t *sum, const void *data, size_t size)
{
	*sum = (uint32_t)crc32_z(*sum, data, size);
}

static void add_numbers(uint32_t *sum, const uint64_t *numbers, size_t count)
{
	uint8_t bytes[sizeof(*numbers)];

	for (size_t i = 0; i < count; i++) {
		put_u64(bytes, numbers[i]);
		add_bytes(sum, bytes, sizeof(bytes));
	}
}

/* Captures store the sum, so it covers what the kernel sees, and not how soctap represents that. */
static void add_argument(uint32_t *sum, const struct argument *argument)
{
	const struct contents *contents = &argument->contents;
	const uint64_t form[] = { argument->bytes, argument->sampler, argument->image.size[0],
				  argument->image.size[1], argument->image.size[2] };

	add_numbers(sum, form, ARRAY_SIZE(form));
	if (argument->kind == ARGUMENT_VALUE)
		add_bytes(sum, argument->value, argument->bytes);
	for (uint64_t i = 0; contents->count && i < SAMPLED_ELEMENTS; i++) {
		uint64_t element = contents_element(contents, (contents->count - 1) * i /
								      (SAMPLED_ELEMENTS - 1));

		add_numbers(sum, &element, 1);
	}
}

int identify_launch(struct launch_facts *facts, const struct manifest *manifest)
{
	if (manifest_source_sum(manifest, &facts->source_sum))
		return -1;
	text_copy(facts->kernel, sizeof(facts->kernel), manifest->kernel);
	facts->launch_sum = 0;
	add_numbers(&facts->launch_sum, manifest->global, DIMENSIONS);
	add_numbers(&facts->launch_sum, manifest->local, DIMENSIONS);
	add_numbers(&facts->launch_sum, manifest->offset, DIMENSIONS);
	for (size_t i = 0; i < manifest->argument_count; i++) {
		const struct argument *argument = &manifest->arguments[i];
		const uint64_t place[] = { argument->memory, argument->offset };

		add_argument(&facts->launch_sum, argument);
		if (argument->memory != i || argument->offset)
			add_numbers(&facts->launch_sum, place, ARRAY_SIZE(place));
	}
	return 0;
}

int check_same_launch(const struct description *description, const struct launch_facts *wanted)
{
	const struct launch_facts *ran = &description->launch;

	if (!ran->per_region)
		return 0;
	if (strcmp(ran->kernel, wanted->kernel) != 0)
		return fail(
			"it is a capture of another kernel, '%s', than the manifest's '%s'; give that one's manifest",
			ran->kernel, wanted->kernel);
	if (ran->source_sum != wanted->source_sum)
		return fail(
			"it is a capture of another kernel: the source or the options of '%s' have changed since; record it again",
			ran->kernel);
	if (ran->launch_sum != wanted->launch_sum)
		return fail(
			"it is a capture of another launch of the kernel '%s': its sizes or arguments are not the manifest's; record it again",
			ran->kernel);
	return 0;
}

bool counters_saw_launch(const struct description *description)
{
	const char *device = description->launch.device;

	return gpu_counter_source(description) >= 0 &&
	       (!description->launch.per_region || gpu_is_mali(device));
}

const char *capture_gpu_name(const struct description *description)
{
	const char *device = description->launch.device;
	const struct gpu_model *model = counters_saw_launch(description) ?
						gpu_by_id(description->gpu.id) :
						gpu_by_device_name(device);

	return model ? model->name : *device ? device : "an unknown Mali";
}

int check_same_gpu(const struct description *description, const struct profile *profile)
{
	const char *gpu = capture_gpu_name(description);
	const struct gpu_model *model = gpu_by_device_name(gpu);

	if (!*profile->gpu || profile_is_for(profile, gpu) ||
	    (model && model->other_name && profile_is_for(profile, model->other_name)) ||
	    profile_is_for(profile, description->launch.device))
		return 0;
	return fail(
		"it is a capture of another GPU, %s, and the profile %s is for %s; give --gpu the right one, which soctap calibrate can write",
		gpu, profile->name, profile->gpu);
}
