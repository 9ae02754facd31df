/* SPDX-License-Identifier: GPL-2.0 */
/* Shows the GPU's clock in sysfs, in the way that the profile's phone does. */
#ifndef FAKE_KBASE_CLOCK_H
#define FAKE_KBASE_CLOCK_H

#include <linux/device.h>

#include "scenario/scenario.h"

int gpu_clock_register(struct device *device, const struct scenario *scenario);
void gpu_clock_unregister(struct device *device);

#endif
