/* SPDX-License-Identifier: GPL-2.0 */
/* A GPU as the simulator sees it. docs/profiles.md gives the meaning of each value. */
#ifndef WORKLOAD_PROFILE_H
#define WORKLOAD_PROFILE_H

#include "base/macros.h"

#define MAX_CORES 1024
#define MAX_WARP_WIDTH 32
#define MAX_SCHEDULERS 8
#define MAX_SCHEDULER_WARPS 64

/* A pipe is a unit of a core that runs one kind of instruction. */
/* NOLINTNEXTLINE(cert-int09-c): some members mark where a range begins or ends */
enum pipe {
	PIPE_FMA,
	PIPE_CVT,
	PIPE_MUL,
	PIPE_SFU,
	PIPE_FP64,
	PIPE_CONTROL,
	ARITHMETIC_PIPES,
	PIPE_LOAD_STORE = ARITHMETIC_PIPES,
	PIPE_CONSTANT,
	PIPE_TEXTURE,
	PIPES,
};

/* The classes of operation. A profile gives each one's instructions as "op.NAME". */
/* clang-format off */
#define OPERATIONS(X) \
	X(ADD, add) X(LOGIC, logic) X(SHIFT, shift) X(COMPARE, compare) X(MUL, mul) \
	X(MUL_HI, mul_hi) X(MUL64, mul64) X(ADDRESS, address) X(BIT_COUNT, bit_count) \
	X(DIVIDE, divide) X(DIVIDE_UNIFORM, divide_uniform) X(DIVIDE_CONSTANT, divide_constant) \
	X(DIVIDE64, divide64) X(DOT8, dot8) X(FMA, fma) X(FMA16, fma16) \
	X(TO_REAL, to_real) X(TO_INTEGER, to_integer) X(RESIZE_HALF, resize_half) \
	X(FDIV, fdiv) X(NATIVE, native) \
	X(EXP, exp) X(LOG, log) X(SIN, sin) X(TANH, tanh) X(ATAN, atan) X(POW, pow) \
	X(FMA64, fma64) X(CONVERT64, convert64) X(FDIV64, fdiv64) X(EXP64, exp64) \
	X(LOG64, log64) X(SIN64, sin64) X(POW64, pow64) X(GLOBAL_ID, global_id) \
	X(SHUFFLE, shuffle) X(BRANCH, branch)
/* clang-format on */

#define OPERATION_ENUM(upper, lower) COST_##upper,
enum operation {
	COST_FREE,
	OPERATIONS(OPERATION_ENUM) COSTS,
};

/* A profile's whole numbers, and then its real ones, each with its least and greatest value. */
/* clang-format off */
#define PROFILE_COUNTS(X) \
	X(cores, 1, MAX_CORES) X(warp_width, 1, MAX_WARP_WIDTH) X(schedulers, 1, MAX_SCHEDULERS) \
	X(issue_width, 1, 4) X(max_threads, 1, 8192) X(max_groups, 1, 512) \
	X(max_group_items, 1, 4096) X(default_group_items, 1, 4096) \
	X(register_file, 256, 1 << 20) X(register_step, 1, 256) X(max_registers, 16, 1024) \
	X(target_registers, 16, 1024) X(reserved_registers, 0, 15) \
	X(has_uniform_registers, 0, 1) X(local_bytes, 0, 1 << 24) \
	X(max_local_bytes, 0, 1 << 24) X(local_reserved_bytes, 0, 1 << 16) \
	X(neighbours_share_core, 0, 1) X(sfu_blocks_cvt, 0, 1) X(counters_cover_one_unit, 0, 1) \
	X(has_fp64, 0, 1) X(fuses_integers, 0, 1) X(packs_narrow_types, 0, 1) \
	X(merges_accesses, 0, 1) X(array_unroll_size, 0, 4096) \
	X(needs_aligned_vectors, 0, 1) X(full_unroll_size, 0, 4096) X(unroll_size, 0, 256) \
	X(unroll_twice_size, 0, 64) X(predicate_size, 0, 256) X(line_bytes, 32, 128) \
	X(sector_bytes, 16, 128) X(l1_bytes, 1024, 1 << 24) X(l1_lines_per_cycle, 1, 32) \
	X(l1_write_back, 0, 1) X(banks, 0, 32) X(constant_cache_bytes, 0, 1 << 24) \
	X(texture_cache_bytes, 0, 1 << 24) X(texture_bytes_per_cycle, 1, 1024) \
	X(texture_filter_cost, 1, 8) X(texture_tile_bytes, 0, 128) X(l2_bytes, 1024, 1 << 30) \
	X(l2_slices, 1, 1024) X(l2_stays_warm, 0, 1) \
	X(bus_bytes, 1, 1024) X(dram_burst_bytes, 32, 128) \
	X(branches_on_zero, 0, 1) X(keeps_wide_products, 0, 1) X(unrolls_only_for_loads, 0, 1) \
	X(vector_elements, 4, 16) X(issues_oldest_first, 0, 1) X(argument_slots, 0, 16) \
	X(divergence_slots, 0, 16) X(cached_instructions, 0, 1 << 24) \
	X(register_array_words, 0, 64) X(image_write_slots, 0, 256)
/* clang-format on */

/* clang-format off */
#define PROFILE_REALS(X) \
	X(clock_mhz, 1, 1e5) X(launch_us, 0, 1e5) X(dispatch_interval, 0, 1e4) \
	X(group_turnaround, 0, 1e4) X(barrier_latency, 1, 1e4) X(l1_latency, 1, 1e4) \
	X(local_latency, 1, 1e4) X(constant_latency, 1, 1e4) X(constant_interval, 0, 1e3) \
	X(texture_latency, 1, 1e4) X(l2_latency, 1, 1e4) X(l2_usable, 0.01, 1) \
	X(l2_core_read_bytes, 0.1, 1e4) X(l2_core_write_bytes, 0.1, 1e4) \
	X(l2_read_bytes, 0.1, 1e6) X(l2_write_bytes, 0.1, 1e6) X(l2_read_requests, 0.01, 1e4) \
	X(l2_write_requests, 0.01, 1e4) X(atomic_latency, 1, 1e4) X(atomic_interval, 0, 1e3) \
	X(atomic_bytes, 0.1, 1e6) X(dram_gb_per_s, 0.01, 1e6) X(dram_latency_ns, 1, 1e5) \
	X(dram_spread_ns, 0, 1e5) X(dram_read_load_ns, 0, 1e5) X(dram_write_load_ns, 0, 1e5) \
	X(miss_cycles, 0, 100) X(fill_cycles, 0, 100) X(drain_cycles, 0, 100) \
	X(dram_scatter_cost, 1, 100) X(dram_mixed_cost, 1, 100) X(l2_spread, 0, 1e4) \
	X(l2_shared_cost, 1, 100) X(fetch_interval, 1, 100) X(overlap_loss, 0, 1)
/* clang-format on */

/* How many instructions an operation takes on each pipe. */
struct recipe {
	uint16_t count[ARITHMETIC_PIPES];
	uint16_t idle; /* issue slots that it wastes besides */
};

/* Where a profile's value comes from. */
enum origin {
	ORIGIN_PUBLISHED,
	ORIGIN_MEASURED,
	ORIGIN_GUESSED,
	ORIGINS,
};

#define PROFILE_COUNT_MEMBER(name, least, greatest) unsigned int name;
#define PROFILE_REAL_MEMBER(name, least, greatest) double name;

#define PROFILE_NUMBER_ENUM(name, least, greatest) PROFILE_NUMBER_##name,
enum {
	PROFILE_COUNTS(PROFILE_NUMBER_ENUM) PROFILE_REALS(PROFILE_NUMBER_ENUM) PROFILE_NUMBERS,
};

/* A profile has those numbers, an interval and a latency for each pipe, and the recipes. */
#define PROFILE_VALUES (PROFILE_NUMBERS + 2 * ARITHMETIC_PIPES + COSTS - 1)

struct profile {
	char name[64], base[64];
	char gpu[256]; /* the models that it is for, separated by commas; "" for any */
	char checked_against[512];
	/* Arm's counters: "bifrost", "valhall", "valhall-csf", "5th-gen", or "" for no Mali. */
	char counters[16];
	/* The most work-items in a group's third dimension, or 0 if that has no limit of its own. */
	unsigned int max_group_depth;
	uint8_t origins[PROFILE_VALUES];
	/* It was asked for by the name of a GPU that it lists, instead of by its own. */
	bool is_covering;

	PROFILE_COUNTS(PROFILE_COUNT_MEMBER)
	PROFILE_REALS(PROFILE_REAL_MEMBER)
	/* For each pipe, the cycles from one warp's instruction to the next, and to its result. */
	double interval[ARITHMETIC_PIPES], latency[ARITHMETIC_PIPES];
	struct recipe recipes[COSTS];
};

/*
 * @name is that of a shipped profile, which is one built in from profiles/, or else a file's path,
 * or else a Mali that a shipped profile lists, with the number of cores if the name has one.
 * Returns 0, or -1 after a failure.
 */
int profile_read(struct profile *profile, const char *name);
bool profile_is_shipped(const char *name);
/* Fails if its values contradict each other. */
int profile_check(const struct profile *gpu);
/* Returns how many of the profile's values have @origin. */
unsigned int profile_count(const struct profile *profile, enum origin origin);
/* Whether the profile lists @gpu, which is a name as Arm or an OpenCL driver gives it. */
bool profile_is_for(const struct profile *profile, const char *gpu);
/*
 * Reads the shipped profile that lists @gpu. If none does, it returns false but still overwrites
 * @profile.
 */
bool profile_find_shipped(struct profile *profile, const char *gpu);
const char *pipe_name(enum pipe pipe);
const char *origin_name(enum origin origin);

#endif
