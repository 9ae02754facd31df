// SPDX-License-Identifier: GPL-2.0
/*
 * What a setup costs a small tiler GPU, after the Mali-G72 MP3 of PerfDog's experiments. A core's
 * units work side by side, so the busiest one sets the pace. Only the numbers of cores and of
 * lanes, and the filtering rates, are that GPU's; the other figures are plausible guesses.
 */
#include <linux/bits.h>
#include <linux/kernel.h>
#include <linux/units.h>

#include "setup.h"

#define GPU_MHZ 800
#define DISPLAY_FPS 60
#define CORES 3
#define BUS_BYTES_PER_CYCLE 32
#define TILE_PIXELS (16 * 16)
#define QUAD_VERTICES 4
#define QUAD_TRIANGLES 2

/* What a core does in a cycle. */
enum {
	INSTRUCTIONS_PER_CYCLE = 12,
	VARYINGS_PER_CYCLE = 2,
	LOAD_STORE_BYTES_PER_CYCLE = 16,
	/* Starting and retiring a thread, which no unit's work hides. */
	THREAD_STARTS_PER_CYCLE = 2,
};

enum {
	TILER_CYCLES_PER_DRAW = 500,
	TILER_CYCLES_PER_TRIANGLE = 4,
};

/* In a thread. */
enum {
	VERTEX_INSTRUCTIONS = 24,
	FRAGMENT_INSTRUCTIONS = 4,
	ITERATION_INSTRUCTIONS = 12,
};

/* In bytes. */
enum {
	VERTEX_INPUT_SIZE = 32,
	VERTEX_OUTPUT_SIZE = 32,
	TILE_LIST_TRIANGLE_SIZE = 8,
	TILE_DESCRIPTOR_SIZE = 32,
	TEXEL_SIZE = 2,
	DEPTH_SIZE = 4,
	DISPLAY_PIXEL_SIZE = 4,
};

/* In percent. */
enum {
	MESH_VISIBLE = 48,
	MESH_TOO_SMALL = 2,
	/* Of the shorter of the vertex and fragment stages. */
	STAGE_OVERLAP = 50,
	/* Trilinear filtering also reads the next mipmap level, which is a quarter of the size. */
	TRILINEAR_TEXELS = 125,
	TRILINEAR_CYCLES = 200,
	DISPLAY_COMPRESSED_TO = 40,
};

/* What no setup varies. */
static const struct scene_mix plain_shaders = {
	.full_warps = 95,
	.stores = 50,
	.mipmapped = 100,
	.interrupt_pending = 1,
};

/* The amounts of one frame. */
struct work {
	u64 passes;
	u64 vertices;
	u64 triangles;
	u64 visible_triangles;
	u64 shaded_fragments;
};

/* The cycles for which a stage needs each unit, over all cores. */
struct unit_cycles {
	u64 arithmetic;
	u64 texture;
	u64 load_store;
	u64 varying;
};

static u32 share(u64 part, u64 whole)
{
	return DIV_ROUND_CLOSEST(part * 100, whole);
}

static void plan_geometry(const struct setup *setup, struct work *work, struct scene *scene,
			  struct scene_mix *mix)
{
	u64 quads = setup_draws(setup) + setup->composited;

	work->vertices = quads * QUAD_VERTICES + setup->mesh_vertices;
	work->triangles = quads * QUAD_TRIANGLES + setup->mesh_vertices;
	work->visible_triangles = quads * QUAD_TRIANGLES +
				  percent_of(setup->mesh_vertices, MESH_VISIBLE);

	scene->vertices = work->vertices;
	scene->triangles = work->triangles;
	mix->visible = share(work->visible_triangles, work->triangles);
	mix->too_small = share(percent_of(setup->mesh_vertices, MESH_TOO_SMALL), work->triangles);
}

static void plan_fragments(const struct setup *setup, struct work *work, struct scene *scene,
			   struct scene_mix *mix)
{
	struct fragments fragments = rasterize(setup);
	u64 survivors = fragments.rasterized - fragments.early_z_killed;

	work->passes = 1 + setup->composited;
	work->shaded_fragments = survivors - fragments.forward_killed;

	scene->width = SCREEN_WIDTH;
	scene->height = SCREEN_HEIGHT;
	scene->extra_passes = work->passes - 1;
	scene->overdraw_percent = share(work->shaded_fragments, scene_pixels(scene));
	mix->early_z_killed = share(fragments.early_z_killed, fragments.rasterized);
	mix->forward_killed = share(fragments.forward_killed, fragments.rasterized);
	mix->late_z_tested = share(fragments.late_z_tested, fragments.rasterized);
	mix->late_z_killed = share(fragments.late_z_killed, fragments.rasterized);
	mix->opaque = share(fragments.opaque, survivors);
}

static u64 arithmetic_cycles(u64 threads, u32 instructions, u32 iterations)
{
	return threads * (instructions + iterations * ITERATION_INSTRUCTIONS) /
	       INSTRUCTIONS_PER_CYCLE;
}

static u64 execution_cycles(const struct unit_cycles *units, u64 threads)
{
	u64 busiest = max(max(units->arithmetic, units->texture),
			  max(units->load_store, units->varying));

	return busiest + threads / THREAD_STARTS_PER_CYCLE;
}

static u64 gpu_cycles(u64 execution)
{
	return execution * 100 / EXECUTION_ACTIVE_SHARE / CORES;
}

static void plan_stages(const struct setup *setup, const struct work *work, u64 vertex_execution,
			u64 fragment_execution, struct scene *scene)
{
	u64 tiler = setup_draws(setup) * TILER_CYCLES_PER_DRAW +
		    work->triangles * TILER_CYCLES_PER_TRIANGLE;
	u64 vertex = max(tiler, gpu_cycles(vertex_execution));
	u64 fragment = gpu_cycles(fragment_execution);

	if (vertex == tiler)
		scene->core_cycles_per_thread = DIV_ROUND_UP(vertex_execution, work->vertices);
	scene->cycles_per_100_vertices = share(vertex, work->vertices);
	scene->cycles_per_100_fragments = share(fragment, work->shaded_fragments);
	scene->overlap_percent = STAGE_OVERLAP * min(vertex, fragment) / vertex;

	/* Frames drop once they take longer than the display's period. */
	scene->mhz = GPU_MHZ;
	scene->fps = min_t(u64, DISPLAY_FPS, GPU_MHZ * HZ_PER_MHZ / scene_timing(scene).end);
}

static void plan_shading(const struct setup *setup, const struct work *work, struct scene *scene,
			 struct scene_mix *mix)
{
	u32 filter_percent = setup->filter == TRILINEAR ? TRILINEAR_CYCLES : 100;
	struct unit_cycles vertex = {
		.arithmetic = arithmetic_cycles(work->vertices, VERTEX_INSTRUCTIONS,
						setup->vertex_iterations),
		.load_store = work->vertices * (VERTEX_INPUT_SIZE + VERTEX_OUTPUT_SIZE) /
			      LOAD_STORE_BYTES_PER_CYCLE,
	};
	struct unit_cycles fragment = {
		.arithmetic = arithmetic_cycles(work->shaded_fragments, FRAGMENT_INSTRUCTIONS,
						setup->fragment_iterations),
		.texture = percent_of(work->shaded_fragments, filter_percent),
		.varying = work->shaded_fragments / VARYINGS_PER_CYCLE,
	};
	u64 vertex_execution = execution_cycles(&vertex, work->vertices);
	u64 fragment_execution = execution_cycles(&fragment, work->shaded_fragments);
	u64 execution = vertex_execution + fragment_execution;

	mix->arithmetic = share(vertex.arithmetic + fragment.arithmetic, execution);
	mix->texture = share(fragment.texture, execution);
	mix->load_store = share(vertex.load_store, execution);
	mix->varying = share(fragment.varying, execution);
	mix->extra_filter_cost = filter_percent - 100;
	plan_stages(setup, work, vertex_execution, fragment_execution, scene);
}

static u32 mb_per_s(const struct scene *scene, u64 bytes_per_frame)
{
	return DIV_ROUND_CLOSEST(bytes_per_frame * scene->fps, MEGA);
}

/* A request stalls when it meets another, so stalls grow with the square of the bus's load. */
static u32 stall_percent(const struct scene *scene, u64 bytes_per_frame)
{
	u32 load = share(bytes_per_frame, scene_timing(scene).end * BUS_BYTES_PER_CYCLE);

	return percent_of(load, load);
}

/*
 * Colour depth changes only part of the traffic. For each pixel of a composited frame, 2.25 bytes
 * of reads are fixed (a 16-bit texel and the tile descriptors), and so are 1.6 bytes of writes (the
 * display's compressed buffer). These sizes are assumed, and chosen so that a third byte of colour
 * adds about what PerfDog measured: 24% to reads and 28% to writes.
 */
static void plan_traffic(const struct setup *setup, const struct work *work, struct scene *scene,
			 struct scene_mix *mix)
{
	u32 texels_percent = setup->filter == TRILINEAR ? TRILINEAR_TEXELS : 100;
	u64 colour = SCREEN_PIXELS * setup->colour_bits / BITS_PER_BYTE;
	u64 depth = setup->depth == DEPTH_LOADED_AND_STORED ? SCREEN_PIXELS * DEPTH_SIZE : 0;
	u64 copied_pixels = setup->composited ? SCREEN_PIXELS : 0;
	u64 copied = copied_pixels * setup->colour_bits / BITS_PER_BYTE;
	u64 display = percent_of(copied_pixels * DISPLAY_PIXEL_SIZE, DISPLAY_COMPRESSED_TO);
	u64 tile_lists = work->visible_triangles * TILE_LIST_TRIANGLE_SIZE;
	u64 vertex_outputs = percent_of(work->vertices, mix->visible) * VERTEX_OUTPUT_SIZE;
	u64 texturing_fragments = work->shaded_fragments - copied_pixels;

	/* The draws share one texture, and L2 keeps a tile's texels from one draw to the next. */
	u64 texture_reads = percent_of(SCREEN_PIXELS * TEXEL_SIZE, texels_percent) + copied;
	u64 l2_texture_reads = percent_of(texturing_fragments * TEXEL_SIZE, texels_percent) +
			       copied;
	u64 load_store_reads = work->vertices * VERTEX_INPUT_SIZE + vertex_outputs;
	u64 front_end_reads = tile_lists +
			      work->passes * SCREEN_PIXELS / TILE_PIXELS * TILE_DESCRIPTOR_SIZE;
	u64 reads = texture_reads + load_store_reads + front_end_reads + depth;
	u64 tile_writes = colour + depth + display;
	u64 writes = tile_writes + vertex_outputs + tile_lists;

	scene->read_mb_per_s = mb_per_s(scene, reads);
	scene->write_mb_per_s = mb_per_s(scene, writes);
	scene->l2_texture_mb_per_s = mb_per_s(scene, l2_texture_reads);
	scene->l2_load_store_mb_per_s = mb_per_s(scene, load_store_reads);
	mix->texture_reads = share(texture_reads, reads);
	mix->load_store_reads = share(load_store_reads, reads);
	mix->front_end_reads = share(front_end_reads, reads);
	mix->tile_writes = share(tile_writes, writes);
	mix->load_store_writes = share(vertex_outputs, writes);
	mix->read_stalls = stall_percent(scene, reads);
	mix->write_stalls = stall_percent(scene, writes);
}

void render(const struct setup *setup, struct scene *scene, struct scene_mix *mix)
{
	struct work work;

	*mix = plain_shaders;
	*scene = (struct scene){ .mix = mix };
	plan_geometry(setup, &work, scene, mix);
	plan_fragments(setup, &work, scene, mix);
	plan_shading(setup, &work, scene, mix);
	plan_traffic(setup, &work, scene, mix);
}
