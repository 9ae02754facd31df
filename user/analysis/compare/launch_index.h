/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the list of a program's distinct launches, in a folder that soctap kernels wrote. */
#ifndef ANALYSIS_COMPARE_LAUNCH_INDEX_H
#define ANALYSIS_COMPARE_LAUNCH_INDEX_H

#include "capture/description.h"
#include "workload/manifest.h"

#define LAUNCH_INDEX_FILE "measured/launches.json"
#define LAUNCH_INDEX_VERSION 1

/*
 * A text that the index does not give is NULL, and such a time or clock is NaN.
 *
 * @json:     its item in the index, which holds the texts
 * @manifest: relative to the folder, as is @capture
 * @why:      why it has no manifest
 * @global:   1 in an unused dimension, as is @local; all 0 if the index has none
 * @launch_sum: the checksum of its sizes and arguments, as a capture has it, if @has_launch_sum
 * @timed:    how many of the @count launches were timed; @time_us is their median
 * @total_us: the time of all @count
 */
struct indexed_launch {
	json_t *json;
	const char *kernel, *device, *manifest, *capture, *why;
	bool has_source, has_launch_sum;
	uint64_t cores, launch_sum, global[DIMENSIONS], local[DIMENSIONS];
	uint64_t count, timed;
	double total_us, time_us, mhz, core_mhz;
};

/* The launches that took the most time come first, and those that were not timed last. */
struct launch_index {
	char *folder, *path;
	json_t *json;
	bool emulated;
	double total_us;
	size_t nr_launches;
	struct indexed_launch *launches;
};

/* Call launch_index_free() either way. */
int launch_index_read(struct launch_index *index, const char *folder);
void launch_index_free(struct launch_index *index);

/* Returns the path of the folder's file @name, for the caller to free. */
char *launch_index_path(const struct launch_index *index, const char *name);
/* Fails unless @path is a regular file that lies inside the folder, with its links followed. */
int launch_index_check_file(const struct launch_index *index, const char *path);
/*
 * Finds a launch by its manifest's name or path. A kernel's name stands for its launch that took the
 * most time. Returns NULL after a failure.
 */
const struct indexed_launch *launch_index_find(const struct launch_index *index, const char *name);
/* Fails, with the difference, if @manifest and its @facts are no longer those of @launch. */
int check_unedited(const struct indexed_launch *launch, const struct manifest *manifest,
		   const struct launch_facts *facts);

#endif
