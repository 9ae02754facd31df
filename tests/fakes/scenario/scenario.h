/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A scenario is a loop of phases, each describing what the phone is doing. The DSU and the GPU
 * both take their place in the loop from CLOCK_MONOTONIC_RAW, so they change phase together.
 */
#ifndef FAKE_SCENARIO_SCENARIO_H
#define FAKE_SCENARIO_SCENARIO_H

#include <linux/types.h>

#define SCENARIO_MAX_PHASES 8

/* The CPU cluster's clock, and its traffic to and from the interconnect. */
struct cpu_load {
	u32 mhz;
	u32 read_mb_per_s;
	u32 write_mb_per_s;
};

/* What kind of work a scene is, whatever its amount. Every field is a percentage. */
struct scene_mix {
	/* Of all triangles; the rest face away or lie outside the view. */
	u8 visible;
	u8 too_small;

	/* Of the quads that survive the early depth test. */
	u8 opaque;

	/* Of the rasterized quads. */
	u8 late_z_tested;
	u8 late_z_killed;

	/* Of the execution core's active cycles. Special functions are part of arithmetic. */
	u8 arithmetic;
	u8 special_functions;
	u8 texture;
	u8 load_store;
	u8 varying;

	/* Of the arithmetic instructions. */
	u8 diverged;

	/* Of the texture samples; and their cost above that of bilinear filtering. */
	u8 mipmapped;
	u16 extra_filter_cost;

	/* Of the bytes that cross the external bus. */
	u8 texture_reads;
	u8 load_store_reads;
	u8 tile_writes;
	u8 load_store_writes;

	/* Of the GPU's active cycles. */
	u8 read_stalls;
	u8 write_stalls;
	u8 interrupt_pending;
};

/* What the GPU does. Costs are in cycles of the whole GPU, so every profile is equally busy. */
struct scene {
	u32 mhz;
	/* 0 powers the GPU down. A phase must hold a whole number of frames. */
	u32 fps;

	/* In each frame. */
	u32 width;
	u32 height;
	u32 overdraw_percent;
	u32 cycles_per_100_fragments;
	u32 vertices;
	u32 cycles_per_100_vertices;
	u32 compute_threads;
	u32 cycles_per_100_threads;
	/* How much non-fragment work runs beside fragment work; below 0, a wait between them. */
	s32 overlap_percent;

	/* The first two cross the external bus; the others go from L2 to the shader cores. */
	u32 read_mb_per_s;
	u32 write_mb_per_s;
	u32 l2_texture_mb_per_s;
	u32 l2_load_store_mb_per_s;

	const struct scene_mix *mix;
};

struct phase {
	u32 duration_ms;
	struct cpu_load cpu;
	struct scene gpu;
};

struct scenario {
	const char *name;
	const struct phase *phases[SCENARIO_MAX_PHASES];
	/* If set, this replaces the CPU load of every phase. */
	const struct cpu_load *fixed_cpu;
};

/* Logs the choices and returns NULL if there is no such scenario. */
const struct scenario *scenario_find(const char *name);
unsigned int scenario_phase_count(const struct scenario *scenario);

#endif
