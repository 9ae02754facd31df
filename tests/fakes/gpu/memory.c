// SPDX-License-Identifier: GPL-2.0
/* The L2 cache slices and their ports to the external bus. */
#include "frame.h"

enum memory_counter {
	READ_REQUESTS = 16,
	WRITE_REQUESTS = 18,
	LOOKUPS = 25,
	READ_LOOKUPS = 26,
	WRITE_LOOKUPS = 27,
	BUS_READS = 29,
	BUS_READ_BEATS = 32,
	BUS_READ_STALLS = 33,
	FIRST_READ_QUEUE_BIN = 34,
	FIRST_READ_LATENCY_BIN = 37,
	BUS_WRITES = 42,
	BUS_WRITE_BEATS = 47,
	BUS_WRITE_STALLS = 48,
	FIRST_WRITE_QUEUE_BIN = 49,
};

/* A histogram's last bin has no counter: it is what the others leave. */
#define QUEUE_BINS 3
#define LATENCY_BINS 5
#define WRITE_LOOKUPS_PER_BUS_WRITE 2

static void count(struct frame *frame, unsigned int index, u64 total)
{
	frame_count(frame, BLOCK_MEMORY, index, STAGE_ACTIVE, total);
}

/* Each bin holds half as much as the one before it. */
static void count_histogram(struct frame *frame, unsigned int first, unsigned int bins, u64 total)
{
	for (unsigned int bin = 0; bin < bins; bin++)
		count(frame, first + bin, total >> (bin + 1));
}

void frame_plan_memory(struct frame *frame)
{
	const struct scene *scene = frame->scene;
	u64 slice_cycles = frame_cycles(frame, STAGE_ACTIVE) * gpu->l2_slices;
	u64 read = frame_bytes(frame, scene->read_mb_per_s);
	u64 written = frame_bytes(frame, scene->write_mb_per_s);
	u64 to_cores = frame_bytes(frame,
				   scene->l2_texture_mb_per_s + scene->l2_load_store_mb_per_s);
	u64 to_others = percent_of(read,
				   100 - scene->mix->texture_reads - scene->mix->load_store_reads);
	u64 read_lookups = (to_cores + to_others) / CACHE_LINE_BYTES;
	u64 write_lookups = written / CACHE_LINE_BYTES * WRITE_LOOKUPS_PER_BUS_WRITE;

	count(frame, READ_REQUESTS, read_lookups);
	count(frame, WRITE_REQUESTS, write_lookups);
	count(frame, READ_LOOKUPS, read_lookups);
	count(frame, WRITE_LOOKUPS, write_lookups);
	count(frame, LOOKUPS, read_lookups + write_lookups);

	count(frame, BUS_READS, read / CACHE_LINE_BYTES);
	count(frame, BUS_READ_BEATS, read / gpu->bus_bytes);
	count(frame, BUS_READ_STALLS, percent_of(slice_cycles, scene->mix->read_stalls));
	count_histogram(frame, FIRST_READ_QUEUE_BIN, QUEUE_BINS, read / CACHE_LINE_BYTES);
	count_histogram(frame, FIRST_READ_LATENCY_BIN, LATENCY_BINS, read / gpu->bus_bytes);

	count(frame, BUS_WRITES, written / CACHE_LINE_BYTES);
	count(frame, BUS_WRITE_BEATS, written / gpu->bus_bytes);
	count(frame, BUS_WRITE_STALLS, percent_of(slice_cycles, scene->mix->write_stalls));
	count_histogram(frame, FIRST_WRITE_QUEUE_BIN, QUEUE_BINS, written / CACHE_LINE_BYTES);
}
