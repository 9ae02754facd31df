/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a test app draws, and the model of a tiler GPU that turns it into a scene: rasterize()
 * finds which fragments are shaded, and render() what they cost in cycles and bytes.
 */
#ifndef FAKE_SCENARIO_SETUP_H
#define FAKE_SCENARIO_SETUP_H

#include "scene.h"

#define SCREEN_WIDTH 1080
#define SCREEN_HEIGHT 2340
#define SCREEN_PIXELS (SCREEN_WIDTH * SCREEN_HEIGHT)

enum draw_order {
	NEAR_TO_FAR,
	FAR_TO_NEAR,
	UNSORTED
};

enum depth_buffer {
	DEPTH_NONE,
	/* Cleared at the start of the pass and dropped at its end, so it never leaves the tile. */
	DEPTH_TRANSIENT,
	DEPTH_LOADED_AND_STORED
};

enum texture_filter {
	BILINEAR,
	TRILINEAR
};

struct setup {
	/* From the eye: alpha-tested billboards, then blended and opaque full-screen layers. */
	u32 billboards;
	u32 blended_layers;
	u32 opaque_layers;
	enum draw_order order;
	/* Of closed objects that make up an opaque layer. Everything else is a quad. */
	u32 mesh_vertices;

	/* Every fragment samples one texture; each shader may also run a loop of arithmetic. */
	u32 vertex_iterations;
	u32 fragment_iterations;
	enum texture_filter filter;

	u32 colour_bits;
	enum depth_buffer depth;
	/* The display cannot show the colour buffer, so a second pass copies it to one it can. */
	bool composited;
};

/* The fragments of one frame, by what happens to them. */
struct fragments {
	u64 rasterized;
	u64 early_z_killed;
	u64 opaque;
	u64 forward_killed;
	u64 late_z_tested;
	u64 late_z_killed;
};

static inline u32 setup_draws(const struct setup *setup)
{
	return setup->billboards + setup->blended_layers + setup->opaque_layers;
}

struct fragments rasterize(const struct setup *setup);
void render(const struct setup *setup, struct scene *scene, struct scene_mix *mix);

#endif
