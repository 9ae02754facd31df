/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What passes between soctap kernels and the interposer, the library that it preloads into a program.
 *
 * The library writes no file, so a full disk cannot harm the program. It counts and times launches
 * in a table that soctap shares with every process, so the figures outlast a crash or a kill. All
 * else goes over a new connection each time, so the library keeps no descriptor that the program
 * could close or reuse.
 *
 * A connection begins with one byte, an enum interposer_request. To save a launch:
 *
 *	library					soctap
 *	struct saved_launch, and its texts
 *	each saved_argument, and its data	writes the manifest, and starts the counters
 *						replies with a byte
 *	launches, and sends launch_outcome	stops the counters
 *						replies with a byte
 *	each argument's result			adds their sums to the manifest
 *						replies with a byte
 *
 * Both sides are on one machine, so structures are sent as they are.
 */
#ifndef INTERPOSER_PROTOCOL_H
#define INTERPOSER_PROTOCOL_H

#include <stdatomic.h>

#include "base/kernel_facts.h"
#include "opencl/protocol.h"

#define INTERPOSER_FILE "libsoctap-kernels.so"
/* It holds the abstract name of soctap's socket. */
#define INTERPOSER_VARIABLE "SOCTAP_KERNELS"
#define INTERPOSER_VERSION 1

/* The distinct launches that get a tally of their own, for a kernel's name and in all. */
#define MAX_DISTINCT_OF_KERNEL 256
#define MAX_DISTINCT 3072
/*
 * An engine that tunes itself uses those up on trials. So a launch that has come so often gets one
 * even then, up to higher limits.
 */
#define REPEATS_PAST_LIMIT 4
#define MAX_REPEATED_OF_KERNEL 1024
#define MAX_REPEATED 4096
/* Each kernel's name has a tally too, for its other launches, and so has each launch that was refused. */
#define MAX_TALLIES 8192
#define TALLY_INDEX_SIZE 16384
#define TIME_SAMPLES 128

enum interposer_request {
	/* The reply is a byte that carries the table's descriptor. */
	REQUEST_TABLE = 'T',
	REQUEST_SAVE = 'S',
};

enum tally_kind {
	TALLY_LAUNCH,
	/* A kernel's launches beyond the limits. */
	TALLY_REST_OF_KERNEL,
	/* The first tally, which takes all for which there is no room. */
	TALLY_REST_OF_ALL,
};

/*
 * The count and the times of one distinct launch. Not every short launch is timed, so one that is
 * has a weight: the number of launches that it stands for.
 *
 * @obstacle:   an enum launch_obstacle, from when the launch is claimed
 * @is_claimed: some thread has saved this launch, or is saving it
 * @distinct:   for the rest of a kernel, how many of its launches have been saved
 * @next_timed: the count at which a launch is timed again, @gap launches after the last
 * @first_ns:   one more than the time of the launch that was saved, or 0. That launch ran alone and
 *              after a pause, so it has no part in the members that follow.
 * @samples:    a random choice of the times
 */
struct tally {
	uint64_t key;
	char kernel[RUNNER_NAME_SIZE], device[RUNNER_NAME_SIZE];
	uint32_t kind, cores, has_source, obstacle;
	struct runner_launch range;
	atomic_uint is_claimed, distinct, gap;
	atomic_uint_least64_t count, next_timed, first_ns;
	atomic_uint_least64_t timed, weight, weighted_ns, min_ns, max_ns;
	atomic_uint_least64_t samples[TIME_SAMPLES];
};

/*
 * @max_buffer_bytes: the contents of a larger buffer are not sent
 * @wants_counts:     there is a Mali, so a launch that is saved must run alone
 * @used:             how many tallies have been taken; it may overshoot
 * @index:            a hash table of the tallies' numbers, by key; 0 is an empty place
 */
struct tally_table {
	uint32_t version, wants_counts;
	uint64_t max_buffer_bytes;
	atomic_uint used, distinct;
	atomic_uint index[TALLY_INDEX_SIZE];
	struct tally tallies[MAX_TALLIES];
};

/* Why a launch can have no manifest. */
enum launch_obstacle {
	OBSTACLE_NONE,
	OBSTACLE_NO_SOURCE,
	OBSTACLE_NO_PARAMETERS,
	OBSTACLE_SHARED_MEMORY,
	OBSTACLE_IMAGE_FORMAT,
	OBSTACLE_ARGUMENT,
	OBSTACLES,
};

enum saved_text {
	TEXT_KERNEL,
	TEXT_SOURCE,
	TEXT_OPTIONS,
	TEXT_FOLDER, /* the program's working directory */
	SAVED_TEXTS,
};

/* With @has_run the launch is over, so it cannot be counted and has no results. */
struct saved_launch {
	uint32_t tally, obstacle, argument_count, has_run;
	struct kernel_facts facts;
	uint64_t text_bytes[SAVED_TEXTS];
};

/*
 * @bytes:  of the value, the buffer, the image or the local memory
 * @memory: buffers that overlap have the same number here, and the others have 0
 * @offset: from the start of the lowest of those buffers
 * @has_data, @has_result: @bytes follow, now and after the launch
 */
struct saved_argument {
	struct runner_parameter parameter;
	uint64_t bytes, offset;
	uint32_t memory, sampler;
	struct runner_image image;
	uint32_t has_data, has_result;
};

struct launch_outcome {
	uint64_t was_refused, ns;
};

#endif
