// SPDX-License-Identifier: GPL-2.0
/* The tiler: it culls triangles, and asks the cores to shade the vertices that it needs. */
#include "frame.h"

enum tiler_counter {
	TILER_ACTIVE = 4,
	TRIANGLES = 6,
	FRONT_FACING = 9,
	BACK_FACING = 10,
	VISIBLE = 11,
	FACE_CULLED = 12,
	PLANE_CULLED = 13,
	SAMPLE_CULLED = 14,
	POSITION_TASKS = 21,
	POSITION_CACHE_HITS = 26,
	POSITION_CACHE_MISSES = 27,
	VARYING_CACHE_HITS = 34,
	VARYING_CACHE_MISSES = 35,
	VARYING_TASKS = 37,
};

#define TILER_BUSY_PERCENT 90
/* Of the triangles that are neither visible nor too small. */
#define BACK_FACING_PERCENT 80
/* Of a triangle's three corners, one is new. */
#define HITS_PER_MISS 2

static void count(struct frame *frame, enum tiler_counter index, u64 total)
{
	frame_count(frame, BLOCK_TILER, index, STAGE_VERTEX, total);
}

void frame_plan_tiler(struct frame *frame)
{
	const struct scene *scene = frame->scene;
	u64 visible = percent_of(frame->triangles, scene->mix->visible);
	u64 too_small = percent_of(frame->triangles, scene->mix->too_small);
	u64 unseen = frame->triangles - visible - too_small;
	u64 back_facing = percent_of(unseen, BACK_FACING_PERCENT);

	count(frame, TILER_ACTIVE,
	      percent_of(frame_cycles(frame, STAGE_VERTEX), TILER_BUSY_PERCENT));
	count(frame, TRIANGLES, frame->triangles);
	count(frame, FRONT_FACING, frame->triangles - back_facing);
	count(frame, BACK_FACING, back_facing);
	count(frame, VISIBLE, visible);
	count(frame, FACE_CULLED, back_facing);
	count(frame, PLANE_CULLED, unseen - back_facing);
	count(frame, SAMPLE_CULLED, too_small);

	count(frame, POSITION_TASKS, scene->vertices / VERTEX_TASK_THREADS);
	count(frame, POSITION_CACHE_MISSES, scene->vertices);
	count(frame, POSITION_CACHE_HITS, (u64)scene->vertices * HITS_PER_MISS);
	count(frame, VARYING_TASKS, frame->visible_vertices / VERTEX_TASK_THREADS);
	count(frame, VARYING_CACHE_MISSES, frame->visible_vertices);
	count(frame, VARYING_CACHE_HITS, frame->visible_vertices * HITS_PER_MISS);
}
