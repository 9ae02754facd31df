/* SPDX-License-Identifier: GPL-2.0 */
/* soctap run --sweep: times the simulator's best variants on the device, and checks their outputs. */
#ifndef CLI_RUN_SWEEP_H
#define CLI_RUN_SWEEP_H

#include "cli/command.h"
#include "launch/launch.h"
#include "launch/prediction.h"

/*
 * @gpu:     the profile to simulate, or NULL for the shipped one that covers the device
 * @ranking: a file with the simulator's answer, to use in place of a simulation, or NULL
 * @best:    how many variants to time
 */
struct sweep_request {
	struct prediction_request prediction;
	const char *gpu, *ranking;
	uint32_t best;
	double tolerance;
};

/* Returns the object that --format json prints, or NULL after a failure. */
json_t *run_sweep(const struct sweep_request *request, const struct manifest *manifest,
		  const char *device, const struct launch_plan *plan);
/* The simulator does not run on a phone, so this ranks the variants here, and sends the ranking. */
int prepare_remote_sweep(struct remote_command *remote, const struct sweep_request *request);

#endif
