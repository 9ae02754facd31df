// SPDX-License-Identifier: GPL-2.0
/* Hidden surface removal, played draw by draw at a grid of points on the screen. */
#include <linux/jhash.h>
#include <linux/limits.h>

#include "setup.h"

/* Divides both edges of the screen. */
#define GRID_STEP 20
#define POINT_PIXELS (GRID_STEP * GRID_STEP)
/* A prime, so that it visits each draw once unless it divides their number. */
#define UNSORTED_STRIDE 19

/* Tufts of grass, scattered below the horizon. */
#define HORIZON_Y 780
#define BILLBOARD_WIDTH 540
#define BILLBOARD_HEIGHT 780
#define BILLBOARD_SOLID_PERCENT 60

struct point {
	u32 x;
	u32 y;
	u32 depth;
	/* The last fragment is opaque and still waits to be shaded, so a nearer one can kill it. */
	bool can_forward_kill;
};

/* An object's depth is its rank, from 0 for the nearest, and so also identifies it. */
static u32 depth_of_draw(const struct setup *setup, u32 draw)
{
	switch (setup->order) {
	case FAR_TO_NEAR:
		return setup_draws(setup) - 1 - draw;
	case UNSORTED:
		return draw * UNSORTED_STRIDE % setup_draws(setup);
	default:
		return draw;
	}
}

static bool billboard_covers(u32 depth, const struct point *point)
{
	u32 left = jhash_1word(depth, 'x') % (SCREEN_WIDTH - BILLBOARD_WIDTH);
	u32 top = HORIZON_Y +
		  jhash_1word(depth, 'y') % (SCREEN_HEIGHT - HORIZON_Y - BILLBOARD_HEIGHT);

	return point->x >= left && point->x < left + BILLBOARD_WIDTH && point->y >= top &&
	       point->y < top + BILLBOARD_HEIGHT;
}

/* Only the shader knows whether the fragment exists, so its depth is written late. */
static void draw_alpha_tested(u32 depth, struct point *point, struct fragments *fragments)
{
	fragments->late_z_tested += POINT_PIXELS;
	if (jhash_3words(point->x, point->y, depth, 0) % 100 < BILLBOARD_SOLID_PERCENT)
		point->depth = depth;
	else
		fragments->late_z_killed += POINT_PIXELS;
}

static void draw_opaque(u32 depth, struct point *point, struct fragments *fragments)
{
	fragments->opaque += POINT_PIXELS;
	if (point->can_forward_kill)
		fragments->forward_killed += POINT_PIXELS;
	point->depth = depth;
}

static void draw_object(const struct setup *setup, u32 depth, struct point *point,
			struct fragments *fragments)
{
	bool is_billboard = depth < setup->billboards;
	bool is_opaque = depth >= setup->billboards + setup->blended_layers;

	if (is_billboard && !billboard_covers(depth, point))
		return;
	fragments->rasterized += POINT_PIXELS;
	if (setup->depth != DEPTH_NONE && depth > point->depth) {
		fragments->early_z_killed += POINT_PIXELS;
		return;
	}

	/* A blended fragment writes no depth, and so hides nothing. */
	if (is_billboard)
		draw_alpha_tested(depth, point, fragments);
	else if (is_opaque)
		draw_opaque(depth, point, fragments);
	point->can_forward_kill = is_opaque;
}

struct fragments rasterize(const struct setup *setup)
{
	struct fragments fragments = {};

	for (u32 y = 0; y < SCREEN_HEIGHT; y += GRID_STEP) {
		for (u32 x = 0; x < SCREEN_WIDTH; x += GRID_STEP) {
			struct point point = { .x = x, .y = y, .depth = U32_MAX };

			for (u32 draw = 0; draw < setup_draws(setup); draw++)
				draw_object(setup, depth_of_draw(setup, draw), &point, &fragments);
		}
	}

	/* A shader reloads depth: it writes it late, and has no colour to keep. */
	if (setup->depth == DEPTH_LOADED_AND_STORED) {
		fragments.rasterized += SCREEN_PIXELS;
		fragments.late_z_tested += SCREEN_PIXELS;
		fragments.late_z_killed += SCREEN_PIXELS;
	}
	if (setup->composited) {
		fragments.rasterized += SCREEN_PIXELS;
		fragments.opaque += SCREEN_PIXELS;
	}
	return fragments;
}
