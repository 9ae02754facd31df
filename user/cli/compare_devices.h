/* SPDX-License-Identifier: GPL-2.0 */
/* The devices on which a program's launches ran, and the profile for each. */
#ifndef CLI_COMPARE_DEVICES_H
#define CLI_COMPARE_DEVICES_H

#include "cli/compare_launch.h"

/*
 * @name:        the driver's
 * @description: stands in for a launch that has no capture. It comes from another launch's capture
 *               if there is one, so that all are simulated with the same L2 and bus.
 * @why:         why there is no @profile for it, or NULL
 */
struct used_device {
	const char *name;
	struct description description;
	bool has_profile;
	struct profile profile;
	char *why;
};

struct used_devices {
	size_t count;
	struct used_device *list;
};

/*
 * Finds the devices of the index's launches, or just that of @only. It fails if launches could be
 * simulated, but none of their devices has a profile. Call used_devices_free() either way.
 */
int used_devices_find(struct used_devices *devices, const struct compare_arguments *arguments,
		      const struct launch_index *index, const struct indexed_launch *only);
const struct used_device *used_device_named(const struct used_devices *devices, const char *name);
void used_devices_free(struct used_devices *devices);

#endif
