// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <unistd.h>

#include "analysis/compare/comparison.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/text.h"
#include "kernels/counting.h"
#include "metrics/gpu.h"

/* Three frames of whatever else is drawing at 60 Hz. The program waits for each launch's. */
#define IDLE_NS (50 * NS_PER_MS)

/* What each recording would say again is of no use here: any count that it lacks says why. */
static void say_nothing(const char *format __maybe_unused, ...)
{
}

/* Only the GPU's counters are wanted, and the power rails would take long to answer. */
static char *list_metrics(void)
{
	struct selection wanted = { 0 };
	char list[4096] = "gpu_util,fragment_util,gpu_clock";

	comparison_select_metrics(&wanted);
	for (size_t i = 0; i < wanted.count; i++)
		text_append(list, sizeof(list), ",%s", wanted.names[i]);
	selection_free(&wanted);
	return xstrdup(list);
}

void counting_init(struct counting *counting)
{
	*counting = (struct counting){ .request = { NS_PER_MS, list_metrics(),
						    .needs_counters = true, .tell = say_nothing } };
	if (recorder_open(&counting->recorder, &counting->request))
		counting->absence = xstrdup(error_text());
	recorder_close(&counting->recorder);
}

void counting_free(struct counting *counting)
{
	free(counting->request.metrics);
	free(counting->absence);
}

int counting_step(struct counting *counting)
{
	if (!counting->is_running || boottime_ns() < counting->recorder.next_ns)
		return 0;
	return recorder_step(&counting->recorder);
}

static int sleep_and_step(void *context, uint64_t wake_ns)
{
	const struct timespec wake = to_timespec(wake_ns);

	clock_nanosleep(CLOCK_BOOTTIME, TIMER_ABSTIME, &wake, NULL);
	return counting_step(context);
}

/* A region begins and ends with a sample, so that it holds no counts from outside it. */
static int mark_after(struct counting *counting, uint64_t delay_ns, enum mark_kind kind,
		      const char *text)
{
	struct recorder *recorder = &counting->recorder;
	struct mark mark = { .time_ns = boottime_ns() + delay_ns, .kind = kind };

	text_copy(mark.text, sizeof(mark.text), text);
	if (sleep_and_step(counting, mark.time_ns) ||
	    recorder_await_sample(recorder, (size_t)gpu_counter_source(&recorder->description),
				  &mark.time_ns, sleep_and_step, counting))
		return -1;
	return writer_add_mark(counting->writer, &mark);
}

static int start(struct counting *counting, const char *path, const struct launch_facts *launch)
{
	struct recorder *recorder = &counting->recorder;

	if (recorder_open(recorder, &counting->request) ||
	    output_open_capture(&counting->output, path, OUTPUT_WHEN_WHOLE) ||
	    recorder_start(recorder))
		return -1;
	if (gpu_counter_source(&recorder->description) < 0)
		return fail("%s", description_absence(&recorder->description, ABSENT_GPU) ?:
					  "the GPU has no counters");
	description_set_launch(&recorder->description, launch);
	counting->writer = output_begin_capture(&counting->output, &recorder->description);
	if (!counting->writer)
		return -1;
	/* The program's own marks could be taken for ours. */
	recorder->drain.sink = (struct record_sink){ counting->writer, .take_mark = drop_mark };
	counting->is_running = true;
	return mark_after(counting, 0, MARK_BEGIN, launch->kernel);
}

int counting_begin(struct counting *counting, const char *path, const struct launch_facts *launch)
{
	counting->output = (struct output){ .fd = -1 };
	if (!start(counting, path, launch))
		return 0;
	counting_cancel(counting);
	return -1;
}

int counting_end(struct counting *counting, uint64_t ns)
{
	struct recorder *recorder = &counting->recorder;
	const bool failed =
		mark_after(counting, 0, MARK_END, recorder->description.launch.kernel) ||
		(ns && writer_add_times(counting->writer, &ns, 1)) ||
		mark_after(counting, 0, MARK_BEGIN, IDLE_REGION) ||
		mark_after(counting, IDLE_NS, MARK_END, IDLE_REGION) || recorder_finish(recorder) ||
		recorder->broke_off || writer_add_clocks(counting->writer) ||
		writer_finish(counting->writer) || output_commit(&counting->output);

	counting_cancel(counting);
	return failed ? -1 : 0;
}

void counting_cancel(struct counting *counting)
{
	recorder_close(&counting->recorder);
	writer_free(counting->writer);
	output_close(&counting->output);
	counting->writer = NULL;
	counting->is_running = false;
}
