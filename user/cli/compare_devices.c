// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/compare/identity.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/compare_devices.h"

#define MAX_DEVICES 64

/* Takes the description of the launch's capture, if that has a Mali's counters. */
static bool borrow_description(struct description *description, const struct launch_index *index,
			       const struct indexed_launch *launch)
{
	char *path = launch_index_path(index, launch->capture);
	const int fd = launch_index_check_file(index, path) ? -1 : open(path, O_RDONLY | O_CLOEXEC);
	const bool found = fd >= 0 && capture_peek(fd, description) &&
			   counters_saw_launch(description);

	if (!found) {
		description_free(description);
		*description = (struct description){ 0 };
	}
	if (fd >= 0)
		close(fd);
	free(path);
	return found;
}

/* Returns whether any of the device's launches has a manifest. */
static bool describe(struct used_device *device, const struct launch_index *index)
{
	struct launch_facts facts = { .per_region = 1 };
	bool has_counters = false, has_manifest = false;

	for (size_t i = 0; i < index->nr_launches; i++) {
		const struct indexed_launch *launch = &index->launches[i];

		if (strcmp(launch->device, device->name) != 0)
			continue;
		if (launch->capture && !has_counters)
			has_counters = borrow_description(&device->description, index, launch);
		has_manifest |= !!launch->manifest;
		facts.cores = facts.cores ?: (uint32_t)launch->cores;
	}
	text_copy(facts.device, sizeof(facts.device), device->name);
	device->description.launch = facts;
	device->description.emulated |= index->emulated;
	return has_manifest;
}

static int add_device(struct used_devices *devices, const struct compare_arguments *arguments,
		      const struct launch_index *index, const char *name,
		      const struct profile *given)
{
	struct used_device *device;

	if (devices->count == MAX_DEVICES)
		return fail("%s: more than the limit of %d devices", index->path, MAX_DEVICES);
	devices->list = array_grow(devices->list, devices->count, sizeof(*device));
	device = &devices->list[devices->count++];
	device->name = name;
	device->profile = *given;
	if (!describe(device, index))
		return 0;
	device->has_profile = !choose_profile(&device->profile, arguments, &device->description);
	if (!device->has_profile)
		device->why = xstrdup(error_text());
	return 0;
}

int used_devices_find(struct used_devices *devices, const struct compare_arguments *arguments,
		      const struct launch_index *index, const struct indexed_launch *only)
{
	const char *why = NULL;
	struct profile given = { 0 };

	*devices = (struct used_devices){ 0 };
	if (arguments->gpu && profile_read(&given, arguments->gpu))
		return -1;
	for (size_t i = 0; i < index->nr_launches; i++) {
		const struct indexed_launch *launch = &index->launches[i];

		if ((!only || launch == only) && !used_device_named(devices, launch->device) &&
		    add_device(devices, arguments, index, launch->device, &given))
			return -1;
	}
	for (size_t i = 0; i < devices->count; i++) {
		if (devices->list[i].has_profile)
			return 0;
		why = why ?: devices->list[i].why;
	}
	return why ? fail("%s", why) : 0;
}

const struct used_device *used_device_named(const struct used_devices *devices, const char *name)
{
	for (size_t i = 0; i < devices->count; i++) {
		if (!strcmp(devices->list[i].name, name))
			return &devices->list[i];
	}
	return NULL;
}

void used_devices_free(struct used_devices *devices)
{
	for (size_t i = 0; i < devices->count; i++) {
		description_free(&devices->list[i].description);
		free(devices->list[i].why);
	}
	free(devices->list);
}
