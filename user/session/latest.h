/* SPDX-License-Identifier: GPL-2.0 */
/* The running session, and what it counted in its last second. */
#ifndef SESSION_LATEST_H
#define SESSION_LATEST_H

#include "device/module.h"
#include "metrics/window.h"

/* @gpu_hz is the clock now, or 0. */
struct latest {
	struct module_status status;
	struct window window;
	double gpu_hz;
};

/* Returns 1, or 0 if no session runs, or fails. Free it in any case. */
int latest_read(struct latest *latest);
void latest_free(struct latest *latest);

#endif
