/* SPDX-License-Identifier: GPL-2.0 */
/* The GPU's top-level clock, from sysfs. */
#ifndef DEVICE_GPU_CLOCK_H
#define DEVICE_GPU_CLOCK_H

#include "base/macros.h"

struct gpu_clock {
	int fd;
	const struct clock_file *file;
};

int gpu_clock_open(struct gpu_clock *clock);
bool gpu_clock_read(const struct gpu_clock *clock, double *hz);
void gpu_clock_close(struct gpu_clock *clock);

#endif
