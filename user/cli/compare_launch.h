/* SPDX-License-Identifier: GPL-2.0 */
/* The steps of soctap compare for one launch, which a capture and a folder's launches share. */
#ifndef CLI_COMPARE_LAUNCH_H
#define CLI_COMPARE_LAUNCH_H

#include "analysis/compare/comparison.h"
#include "launch/prediction.h"
#include "report/destination.h"

/* If @is_folder, @capture names the folder, and the prediction may have no manifest. */
struct compare_arguments {
	const char *capture, *gpu, *output;
	struct prediction_request prediction;
	struct measurement_request measurement;
	enum layout layout;
	bool is_folder, force;
};

/* Takes the result of a check that the files belong together. With --force it only warns. */
int unless_forced(const struct compare_arguments *arguments, int err);
/*
 * With --gpu, @gpu holds that profile, and is checked against the GPU of @description. Otherwise it
 * gets the shipped one for that GPU.
 */
int choose_profile(struct profile *gpu, const struct compare_arguments *arguments,
		   const struct description *description);
/*
 * Fits @gpu to the measurement of @sides, and simulates @manifest on it. That fills in the members
 * of @sides up to the prediction, unless it fails.
 */
int predict_launch(struct side_by_side *sides, struct profile *gpu, const struct manifest *manifest,
		   const struct prediction_request *request);
void side_by_side_free(struct side_by_side *sides);
int write_comparison(const struct compare_arguments *arguments, const struct side_by_side *sides);

#endif
