/* SPDX-License-Identifier: GPL-2.0 */
/* Runs soctap-sim on a manifest, for soctap compare and soctap run --sweep. */
#ifndef LAUNCH_PREDICTION_H
#define LAUNCH_PREDICTION_H

#include <jansson.h>

#include "base/kernel_facts.h"
#include "workload/profile.h"
#include "workload/ranking.h"

#define NO_SIMULATOR_ADVICE \
	"build it with make, and keep it beside soctap. It does not run on a phone, so copy the files to a computer"

/*
 * @registers is the value of --registers, or NULL to let the simulator estimate it. With @sweeps,
 * each the value of a --sweep, the answer is a ranking. With @is_quiet the simulator prints nothing,
 * and its reason for a refusal becomes our own error. Unless @driver is empty, the simulator
 * prefers it to the manifest's.
 */
struct prediction_request {
	const char *manifest;
	const char *registers;
	struct driver_facts driver;
	bool ignore_bounds, is_quiet;
	const char *sweeps[MAX_SWEEPS];
	size_t sweep_count;
};

/*
 * Returns the simulator's answer for @gpu, which the caller releases, or NULL after a failure. The
 * simulator prints its own errors, unless the request is quiet.
 */
json_t *predict_with(const struct profile *gpu, const struct prediction_request *request);

#endif
