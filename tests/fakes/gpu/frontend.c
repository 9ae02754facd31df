// SPDX-License-Identifier: GPL-2.0
/* The front end: a Job Manager with its job slots, or a Command Stream Frontend with its queues. */
#include "frame.h"

enum job_manager_counter {
	JM_GPU_ACTIVE = 6,
	JM_IRQ_ACTIVE = 7,
	JM_FRAGMENT_TASKS = 9,
	JM_FRAGMENT_ACTIVE = 10,
	JM_NON_FRAGMENT_TASKS = 17,
	JM_NON_FRAGMENT_ACTIVE = 18,
};

enum csf_counter {
	CSF_GPU_ACTIVE = 4,
	CSF_ANY_QUEUE_ACTIVE = 6,
	CSF_IRQ_ACTIVE = 10,
	CSF_VERTEX_QUEUED = 16,
	CSF_VERTEX_TASKS = 18,
	CSF_VERTEX_STALLED = 22,
	CSF_COMPUTE_QUEUED = 24,
	CSF_COMPUTE_TASKS = 26,
	CSF_COMPUTE_STALLED = 30,
	CSF_FRAGMENT_QUEUED = 32,
	CSF_FRAGMENT_TASKS = 34,
	CSF_FRAGMENT_STALLED = 38,
};

static void count(struct frame *frame, unsigned int index, enum stage stage, u64 total)
{
	frame_count(frame, BLOCK_FRONTEND, index, stage, total);
}

static void count_cycles(struct frame *frame, unsigned int index, enum stage stage)
{
	count(frame, index, stage, frame_cycles(frame, stage));
}

void frame_plan_frontend(struct frame *frame)
{
	const struct scene *scene = frame->scene;
	u64 irq_cycles = percent_of(frame_cycles(frame, STAGE_ACTIVE),
				    scene->mix->interrupt_pending);
	u64 vertex_tasks = scene->vertices / VERTEX_TASK_THREADS;
	/* At least one, so that no counter is dead. */
	u64 compute_tasks = scene->compute_threads / COMPUTE_TASK_THREADS ?: 1;

	if (!gpu_has_csf()) {
		count_cycles(frame, JM_GPU_ACTIVE, STAGE_ACTIVE);
		count(frame, JM_IRQ_ACTIVE, STAGE_ACTIVE, irq_cycles);
		count_cycles(frame, JM_FRAGMENT_ACTIVE, STAGE_FRAGMENT);
		count(frame, JM_FRAGMENT_TASKS, STAGE_FRAGMENT, frame->fragment_tasks);
		count_cycles(frame, JM_NON_FRAGMENT_ACTIVE, STAGE_NON_FRAGMENT);
		count(frame, JM_NON_FRAGMENT_TASKS, STAGE_NON_FRAGMENT,
		      vertex_tasks + compute_tasks);
		return;
	}

	/* An erratum of the G715: its readers must use CSF_ANY_QUEUE_ACTIVE instead. */
	count_cycles(frame, CSF_GPU_ACTIVE,
		     gpu->model == MALI_G715 ? STAGE_OVERCOUNTED : STAGE_ACTIVE);
	count_cycles(frame, CSF_ANY_QUEUE_ACTIVE, STAGE_ACTIVE);
	count(frame, CSF_IRQ_ACTIVE, STAGE_ACTIVE, irq_cycles);

	count_cycles(frame, CSF_VERTEX_QUEUED, STAGE_VERTEX_QUEUED);
	count_cycles(frame, CSF_VERTEX_STALLED, STAGE_VERTEX_STALLED);
	count(frame, CSF_VERTEX_TASKS, STAGE_VERTEX, vertex_tasks);

	count_cycles(frame, CSF_COMPUTE_QUEUED, STAGE_COMPUTE_QUEUED);
	count_cycles(frame, CSF_COMPUTE_STALLED, STAGE_COMPUTE_STALLED);
	count(frame, CSF_COMPUTE_TASKS, STAGE_COMPUTE, compute_tasks);

	count_cycles(frame, CSF_FRAGMENT_QUEUED, STAGE_FRAGMENT_QUEUED);
	count_cycles(frame, CSF_FRAGMENT_STALLED, STAGE_FRAGMENT_STALLED);
	count(frame, CSF_FRAGMENT_TASKS, STAGE_FRAGMENT, frame->fragment_tasks);
}
