/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs a manifest's kernel on an OpenCL device, through the runner (see runner.h). Each int
 * function returns 0, or -1 after fail(). An error names the manifest's field if one is to blame.
 */
#ifndef LAUNCH_LAUNCH_H
#define LAUNCH_LAUNCH_H

#include "analysis/timing.h"
#include "launch/runner.h"
#include "workload/manifest.h"

struct launch {
	struct runner *runner;
	const struct manifest *manifest;
	struct runner_kernel *kernel;
};

/* With @restore, each launch starts from the buffers' original contents. */
struct launch_plan {
	uint32_t warmup, repeats;
	bool restore;
};

/* This is about a build that succeeds. One that fails always prints the driver's log. */
enum build_log {
	HIDE_BUILD_LOG,
	SHOW_BUILD_LOG,
};

/* Builds the kernel and sets its arguments. Call launch_free() even after a failure. */
int launch_prepare(struct launch *launch, struct runner *runner, const struct manifest *manifest,
		   enum build_log log);
void launch_free(struct launch *launch);
struct driver_facts launch_driver_facts(const struct launch *launch);
/*
 * Times the kernel. Call it once for each launch_prepare(). @timing will point into the runner and
 * the manifest.
 */
int launch_measure(const struct launch *launch, const struct launch_plan *plan,
		   struct timing *timing);
/* Launches the kernel @count times, and writes the time of each to @ns. */
int launch_run(const struct launch *launch, uint32_t count, uint64_t *ns);
/* Asks for @count launches and does not wait. The caller must then receive the runner's reply. */
int launch_start(const struct launch *launch, uint32_t count);
/* Sets the arguments that are plain values again, and leaves the buffers as they are. */
int launch_set_values(const struct launch *launch);
/* Gives @take the present contents of argument @index, a buffer or an image, piece by piece. */
int launch_read(const struct launch *launch, uint32_t index,
		int (*take)(void *context, const void *data, size_t bytes), void *context);
/* Saves those contents in a file. */
int launch_save(const struct launch *launch, uint32_t index, const char *path);
/* Compares the present contents with the manifest's result_crc32 values, and tells @timing. */
int launch_check_results(const struct launch *launch, struct timing *timing);

/* These are the steps of launch_prepare(). */
int launch_build(struct runner *runner, const struct manifest *manifest, enum build_log log);
int launch_select(struct launch *launch, struct runner *runner, const struct manifest *manifest);
int launch_check(const struct launch *launch);
int launch_set_arguments(const struct launch *launch);
/* Does what contents_fill() does, on several cores. */
void launch_fill(const struct contents *contents, uint64_t first, uint64_t count, void *out);

#endif
