/* SPDX-License-Identifier: GPL-2.0 */
/* What a launch left in the buffers and images that it may write, and whether two launches agree. */
#ifndef LAUNCH_OUTPUTS_H
#define LAUNCH_OUTPUTS_H

#include "launch/launch.h"

/* In place of a tolerance, this asks for the one that suits each floating type. */
#define USUAL_TOLERANCE (-1.0)

/* @data has an item for each of @manifest's arguments, which is NULL unless that is an output. */
struct outputs {
	const struct manifest *manifest;
	uint8_t **data;
};

/* Fetches them from the device. Call outputs_free() even after a failure. */
int outputs_fetch(struct outputs *outputs, const struct launch *launch);
void outputs_free(struct outputs *outputs);
/* Whether the launch left all of them as the manifest filled them. */
bool outputs_are_untouched(const struct outputs *outputs);
/*
 * Compares what @launch has left with @original, as docs/simulator.md describes. Returns 0 if they
 * are equal, 1 with the first difference as the current error, or -1 after a failure.
 */
int outputs_compare(const struct outputs *original, const struct launch *launch, double tolerance);

#endif
