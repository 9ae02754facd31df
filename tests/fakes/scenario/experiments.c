// SPDX-License-Identifier: GPL-2.0
/* The six experiments of PerfDog's article on GPU metrics. Each series varies one thing. */
#include <linux/kernel.h>
#include <linux/mutex.h>
#include <linux/time64.h>

#include "experiments.h"
#include "setup.h"

#define RGBA8_BITS 32

#define SHADER_LOOPS(vertex, fragment)             \
	{                                          \
		.opaque_layers = 1,                \
		.mesh_vertices = 100000,           \
		.vertex_iterations = (vertex),     \
		.fragment_iterations = (fragment), \
		.colour_bits = RGBA8_BITS,         \
		.depth = DEPTH_TRANSIENT,          \
	}

#define TWENTY_LAYERS(blended, draw_order)       \
	{                                        \
		.blended_layers = (blended),     \
		.opaque_layers = 20 - (blended), \
		.order = (draw_order),           \
		.colour_bits = RGBA8_BITS,       \
		.depth = DEPTH_TRANSIENT,        \
	}

#define GRASS(draw_order)                  \
	{                                  \
		.billboards = 50,          \
		.opaque_layers = 1,        \
		.order = (draw_order),     \
		.colour_bits = RGBA8_BITS, \
		.depth = DEPTH_TRANSIENT,  \
	}

#define ONE_QUAD(bits, ...) { .opaque_layers = 1, .colour_bits = (bits), __VA_ARGS__ }

static const struct {
	const char *name;
	struct setup setup;
} experiments[] = {
	{ "e1-base", SHADER_LOOPS(1, 1) },
	{ "e1-vertex", SHADER_LOOPS(400, 1) },
	{ "e1-fragment", SHADER_LOOPS(1, 16) },
	{ "e2-1", TWENTY_LAYERS(1, NEAR_TO_FAR) },
	{ "e2-10", TWENTY_LAYERS(10, NEAR_TO_FAR) },
	{ "e2-20", TWENTY_LAYERS(20, NEAR_TO_FAR) },
	{ "e2-1-back", TWENTY_LAYERS(1, FAR_TO_NEAR) },
	{ "e3-front", GRASS(NEAR_TO_FAR) },
	{ "e3-unsorted", GRASS(UNSORTED) },
	{ "e3-back", GRASS(FAR_TO_NEAR) },
	{ "e4-16", ONE_QUAD(16, .composited = true) },
	{ "e4-24", ONE_QUAD(24, .composited = true) },
	{ "e5-none", ONE_QUAD(RGBA8_BITS, .depth = DEPTH_NONE) },
	{ "e5-transient", ONE_QUAD(RGBA8_BITS, .depth = DEPTH_TRANSIENT) },
	{ "e5-stored", ONE_QUAD(RGBA8_BITS, .depth = DEPTH_LOADED_AND_STORED) },
	{ "e6-bilinear", ONE_QUAD(RGBA8_BITS, .filter = BILINEAR) },
	{ "e6-trilinear", ONE_QUAD(RGBA8_BITS, .filter = TRILINEAR) },
};

static const struct cpu_load test_app = { .mhz = 800, .read_mb_per_s = 640, .write_mb_per_s = 160 };

/* Each is rendered when first asked for, so that other scenarios boot no slower. */
static struct rendering {
	struct scenario scenario;
	struct phase phase;
	struct scene_mix mix;
} renderings[ARRAY_SIZE(experiments)];

static DEFINE_MUTEX(renderings_lock);

const char *experiment_name(size_t index)
{
	return index < ARRAY_SIZE(experiments) ? experiments[index].name : NULL;
}

const struct scenario *experiment_scenario(size_t index)
{
	struct rendering *rendering = &renderings[index];

	mutex_lock(&renderings_lock);
	if (!rendering->scenario.name) {
		render(&experiments[index].setup, &rendering->phase.gpu, &rendering->mix);
		/* A whole number of frames at any frame rate. */
		rendering->phase.duration_ms = MSEC_PER_SEC;
		rendering->phase.cpu = test_app;
		rendering->scenario.phases[0] = &rendering->phase;
		rendering->scenario.name = experiments[index].name;
	}
	mutex_unlock(&renderings_lock);
	return &rendering->scenario;
}
