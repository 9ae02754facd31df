/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What soctap kernels has gathered of a running program: the table that the interposer counts in,
 * and the files that each launch got. A stray pointer of the program's can write to that table, so
 * nothing in it is trusted.
 */
#ifndef KERNELS_COLLECTION_H
#define KERNELS_COLLECTION_H

#include "interposer/protocol.h"
#include "kernels/counting.h"
#include "kernels/folder.h"
#include "source/gpu/clock_file.h"

/*
 * What we know of a tally's launch. The texts are NULL where there is none.
 *
 * @kernel:    its whole name
 * @why:       it has no manifest
 * @launch_sum: of its manifest, by which compare knows that the user has edited it
 * @unsaved:   how many of its buffers have no contents
 * @clocked:   the launches since the first for which we know the clocks, whose sums are @hz
 * @last_seen: its count at the last reading of the clocks
 */
struct collected_launch {
	char *kernel, *manifest, *capture, *why;
	uint32_t launch_sum;
	size_t unsaved;
	bool is_on_mali;
	uint64_t clocked, last_seen;
	double hz[CLOCK_DOMAINS];
};

/*
 * @wait:        waits until a socket can be read, and meanwhile calls collection_tick(). It gets
 *               @context, and returns false if the program has ended.
 * @why_unsaved, @why_uncounted: the first reason for each, or NULL
 */
struct collection {
	struct kernel_folder folder;
	uint64_t max_buffer_bytes;
	int table_fd;
	struct tally_table *table;
	struct collected_launch *launches;
	struct counting counting;
	struct gpu_clock clock;
	bool has_clock;
	uint64_t next_clock_ns;
	bool (*wait)(void *context, int socket);
	void *context;
	char *why_unsaved, *why_uncounted;
};

/* Call collection_close() even after a failure. */
int collection_open(struct collection *collection, const char *path, uint64_t max_buffer_bytes,
		    uint64_t max_total_bytes);
void collection_close(struct collection *collection);
/* Makes the table, which all that follows needs. SIGXFSZ must be ignored by then. */
int collection_share_table(struct collection *collection);
/* Does what is due, and gives the milliseconds until it should be called again, or -1 for never. */
int collection_tick(struct collection *collection);
/* Says why a launch with this enum launch_obstacle has no manifest, or gives NULL. */
const char *obstacle_text(uint32_t obstacle);
/* Stores the current error in *@why, unless that has one. */
void keep_first_error(char **why);

static inline size_t collection_size(const struct collection *collection)
{
	return collection->table ? MIN(collection->table->used + 0U, MAX_TALLIES + 0U) : 0;
}

#endif
