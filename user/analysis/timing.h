/* SPDX-License-Identifier: GPL-2.0 */
/* How long a kernel's launches took on a device. */
#ifndef ANALYSIS_TIMING_H
#define ANALYSIS_TIMING_H

#include "base/kernel_facts.h"
#include "capture/reader.h"

/* Whether a launch left what the program that it was taken from did. */
enum results {
	RESULTS_UNCHECKED,
	RESULTS_EQUAL,
	RESULTS_DIFFER,
};

struct timing {
	const char *kernel, *device, *platform, *driver;
	uint32_t warmup, repeats;
	uint32_t per_repeat; /* launches; more than one only in a recording */
	bool restoring;
	uint64_t restored_bytes; /* before each launch */
	double median_ns, min_ns, max_ns;
	double spread_pct; /* the interquartile range over the median; NaN if that is 0 */
	struct driver_facts facts;
	enum results results;
	uint32_t first_different; /* an index into the arguments, with RESULTS_DIFFER */
};

/* Sets the repeats and the statistics of @timing. It sorts @ns, which must not be empty. */
void timing_summarise(struct timing *timing, uint64_t *ns, uint32_t count);
/*
 * Summarises the launches in a capture; with none, @timing->repeats is 0. Unless @drift is NULL, it
 * gets the median time of the last quarter over that of the first, or 1 with under 20 launches.
 */
int timing_of_capture(struct timing *timing, const struct capture *capture, double *drift);

#endif
