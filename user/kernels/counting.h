/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Records the Mali's counters around one launch, into a capture like that of soctap run. Nothing is
 * sampled between such launches, so a long program costs no more time or disk than a short one.
 */
#ifndef KERNELS_COUNTING_H
#define KERNELS_COUNTING_H

#include "record/output.h"
#include "record/recorder.h"

/* @absence is why there are no counters, or NULL. The members from @recorder on are of one launch. */
struct counting {
	struct sampling_request request;
	char *absence;
	bool is_running;
	struct recorder recorder;
	struct output output;
	struct writer *writer;
};

/* Finds out whether there is a Mali to count, and says nothing. */
void counting_init(struct counting *counting);
void counting_free(struct counting *counting);

/* Starts the capture at @path. Once it has returned 0, one of the last two must follow. */
int counting_begin(struct counting *counting, const char *path, const struct launch_facts *launch);
/* Passes on what has been sampled, if that is due. */
int counting_step(struct counting *counting);
/* The launch has ended, after @ns if that is not 0. This takes the idle baseline too. */
int counting_end(struct counting *counting, uint64_t ns);
/* Removes the capture. */
void counting_cancel(struct counting *counting);

#endif
