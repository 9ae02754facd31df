/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The time that an access takes: through a core's caches, and its share of L2 and DRAM.
 * trace/trace.h defines an access, a touch, a sector and a weight. A wave is as many work-groups as
 * the core holds at once.
 */
#ifndef SIM_TIMING_MEMORY_H
#define SIM_TIMING_MEMORY_H

#include "sim/timing/cache.h"
#include "sim/timing/footprint.h"

/* The resources whose busy time is counted. The numbers below PIPES are the pipes. */
enum resource {
	RESOURCE_ISSUE = PIPES,
	RESOURCE_L2_READ,
	RESOURCE_L2_WRITE,
	RESOURCE_L2,
	RESOURCE_ATOMIC,
	RESOURCE_DRAM,
	RESOURCE_DISPATCH,
	RESOURCES,
};

enum cache_kind {
	CACHE_L1,
	CACHE_CONSTANT,
	CACHE_TEXTURE,
	CACHE_L2,
	CACHES
};

/*
 * Indices of the sums that are kept for the simulated core. Each event is multiplied by its weight,
 * so the sums include the loop iterations that the traces left out. A member that is "by" something
 * begins a range: TALLY_MISSES + CACHE_L2 is the L2's misses.
 */
/* NOLINTNEXTLINE(cert-int09-c): some members mark where a range begins or ends */
enum tally {
	TALLY_LOOKUPS, /* sectors read, by cache */
	TALLY_MISSES = TALLY_LOOKUPS + CACHES, /* sectors missed, by cache */
	TALLY_DRAM_READ_FOR = TALLY_MISSES + CACHES, /* bytes, by the cache that asked */
	TALLY_DRAM_WRITTEN = TALLY_DRAM_READ_FOR + CACHES, /* bytes */
	TALLY_L2_WRITTEN, /* bytes */
	TALLY_L2_READS, /* requests, each for one line */
	TALLY_L2_WRITES, /* the same, atomics included */
	/*
	 * The next five count the lines that the load/store pipe touches. SHORT is Arm's word for a
	 * partial touch, and each SHORT member must follow its FULL one.
	 */
	TALLY_READ_FULL,
	TALLY_READ_SHORT,
	TALLY_WRITE_FULL,
	TALLY_WRITE_SHORT,
	TALLY_ATOMIC,
	TALLY_DIVERGED, /* instructions that ran with some lanes off */
	TALLY_INSTRUCTIONS, /* instructions, by pipe */
	TALLY_BUSY = TALLY_INSTRUCTIONS + PIPES, /* cycles, by resource */
	TALLIES = TALLY_BUSY + RESOURCES,
};

struct memory {
	const struct profile *gpu;
	const struct kernel *kernel;
	const struct traffic *traffic;
	struct cache caches[CACHES];
	double free_at[RESOURCES]; /* the cycle at which each has done its queued work */
	double *tallies;
	double share; /* this core's part of the L2 and DRAM, which all cores share */
	double dram_cycles_per_byte, cycles_per_ns;
	/* The parts of DRAM's time that reads and writes had lately taken, as of cycle @load_at. */
	double read_load, write_load, load_at;
	/* How many real cycles each simulated one has lately stood for. The pipeline sets it. */
	double pace;
	uint32_t stores; /* lines written through so far */
	uint64_t random_seed; /* goes up by one for each random DRAM latency */
};

/* An access as a warp issues it, at the cycle @now. */
struct mem_request {
	const struct access *access;
	const struct touch *touches;
	const struct value *value;
	enum pipe pipe;
	double now, weight;
	struct loop_window window;
	/*
	 * @slot is its group's place among those that the core holds, and @wave the number of that
	 * group's wave, from 0. @repeat is how often the group's trace has been replayed before.
	 */
	uint32_t slot, wave, repeat;
	uint16_t warp; /* its number among all that the core holds */
};

/* @traffic has an item for each region. Accesses add to the caller's @tallies, by enum tally. */
void memory_init(struct memory *memory, const struct machine *machine, const struct grid *grid,
		 const struct group_sample *sample, const struct traffic *traffic, double *tallies);
/* Makes the access, and returns the cycle at which its data has arrived. */
double memory_access(struct memory *memory, const struct mem_request *request);
/* Returns the cycle from which the queues have room for another access on @pipe. */
double memory_accepts_at(const struct memory *memory, enum pipe pipe);

#endif
