/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The simulator takes a manifest to an answer in five stages, each a folder. front/ compiles the
 * kernel to our IR. passes/ analyses it as a GPU's compiler would. trace/ runs a sample of its
 * work-groups, to learn their paths and addresses. timing/ replays those traces on a model of one
 * core, and scales the result up to the launch. answer/ reports it.
 *
 * No folder includes a later one. All share the IR (ir.h), the grid of work-groups (grid.h) and the
 * GPU's instructions (machine.h).
 *
 * A warp is the work-items that a GPU runs in step, and each of those is one of its lanes. A wave
 * is never a warp here: it is as many work-groups as one core holds at once.
 *
 * An int function that can fail returns 0, or -1 after fail(). A process makes one answer and ends,
 * so most of what the stages allocate is never freed.
 */
#ifndef SIM_SIMULATE_H
#define SIM_SIMULATE_H

#include <jansson.h>

#include "sim/trace/census.h"
#include "workload/manifest.h"
#include "workload/profile.h"

struct sim_settings {
	struct profile gpu;
	unsigned int registers; /* for each work-item; 0 lets the simulator estimate them */
	/* What a driver said of this build on this GPU, or a note on why that is not used. */
	struct kernel_facts driver;
	const char *facts_note;
	bool ignore_bounds;
	/* A kernel that requires a work-group size gets that, whatever the manifest says. */
	bool prefer_required_size;
};

/*
 * Returns the object that --format json prints, or NULL after a failure. With prefer_required_size,
 * it may replace @manifest with a variant of that size.
 */
json_t *simulate(struct manifest *manifest, const struct sim_settings *settings);
/* The same, for the launch that a sweep begins with. It also fills in the zeroed @census. */
json_t *simulate_original(struct manifest *manifest, const struct sim_settings *settings,
			  struct census *census);
/*
 * The same, for a variant that is to be ranked. It fails if the launch could not start, and adds
 * the doubts about it to the answer.
 */
json_t *simulate_variant(struct manifest *manifest, const struct sim_settings *settings,
			 const struct census *original);
/* These stop early, and print what --dump asks for. */
int dump_ir(struct manifest *manifest, const struct sim_settings *settings, FILE *out);
int dump_trace(struct manifest *manifest, const struct sim_settings *settings, FILE *out);

#endif
