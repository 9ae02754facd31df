// SPDX-License-Identifier: GPL-2.0
/*
 * A region begins and ends with a sample, so that it holds the counts of its launches and of
 * nothing else that we ran. Only between the launches of one region are buffers restored within
 * it. A region with just those restores then comes first, for a reader to subtract.
 */
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "analysis/compare/identity.h"
#include "base/alloc.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/signals.h"
#include "base/text.h"
#include "cli/run_record.h"
#include "metrics/gpu.h"
#include "source/host.h"

/* These follow the warm-up, and tell us how long a launch is. */
#define TRIAL_LAUNCHES 2
#define MAX_PER_REGION 1000
/* The baseline lasts for several frames of whatever else is drawing. */
#define IDLE_NS (100 * NS_PER_MS)
#define SIGNAL_POLL_NS (50 * NS_PER_MS)

/* With no counters there is no @recording, and we have to look for the @signals ourselves. */
struct launch_recorder {
	const struct launch *launch;
	struct launch_facts facts;
	uint32_t regions;
	bool restores;
	uint64_t *ns;
	struct recording *recording;
	struct writer *writer;
	sigset_t signals;
};

static int wait_while_recording(void *recording, uint64_t wake_ns)
{
	return recording_wait(recording, wake_ns);
}

static int await_sample(struct recording *recording, uint64_t *time_ns)
{
	const int mali = gpu_counter_source(&recording->recorder.description);

	return recorder_await_sample(&recording->recorder, (size_t)MAX(mali, 0), time_ns,
				     wait_while_recording, recording);
}

static int mark_at(const struct launch_recorder *run, uint64_t time_ns, enum mark_kind kind,
		   const char *text)
{
	struct mark mark = { .time_ns = time_ns, .kind = kind };

	if (run->recording)
		return await_sample(run->recording, &time_ns) ?:
			       recording_mark(run->recording, time_ns, kind, text);
	text_copy(mark.text, sizeof(mark.text), text);
	return writer_add_mark(run->writer, &mark);
}

static int mark(const struct launch_recorder *run, enum mark_kind kind, const char *text)
{
	return mark_at(run, boottime_ns(), kind, text);
}

/* Ctrl-C ends the runner too, so the signals are looked at after its reply. */
static int await_reply(const struct launch_recorder *run)
{
	struct pollfd reply = { .fd = run->launch->runner->replies, .events = POLLIN };
	int ready;

	do {
		const uint64_t now_ns = boottime_ns();
		const uint64_t wake_ns = run->recording ? run->recording->recorder.next_ns :
							  UINT64_MAX;
		const struct timespec pause =
			to_timespec(MIN(wake_ns - MIN(now_ns, wake_ns), SIGNAL_POLL_NS));

		ready = ppoll(&reply, 1, &pause, NULL);
		if (run->recording && recording_wait(run->recording, 0))
			return -1;
		if (!run->recording && signals_await_stop(&run->signals, 0))
			return fail("interrupted");
	} while (ready <= 0);
	return 0;
}

static int take_reply(const struct launch_recorder *run, uint64_t *ns, uint32_t count)
{
	struct runner *runner = run->launch->runner;

	if (await_reply(run)) {
		/* Its kernel may never end. */
		kill(runner->pid, SIGKILL);
		return -1;
	}
	if (runner_receive_into(runner, ns, count * sizeof(*ns)))
		return fail_within("%s: ", run->launch->manifest->path);
	return 0;
}

static int restore(const struct launch_recorder *run, uint32_t times)
{
	const struct runner_request request = { .operation = RUNNER_RESTORE, .offset = times };

	return runner_send(run->launch->runner, request, NULL) ? -1 : take_reply(run, run->ns, 0);
}

static int record_region(const struct launch_recorder *run, uint64_t *ns)
{
	const uint32_t count = run->facts.per_region;

	if (restore(run, 1))
		return -1;
	if (run->restores && count > 1 &&
	    (mark(run, MARK_BEGIN, RESTORE_REGION) || restore(run, count - 1) ||
	     mark(run, MARK_END, RESTORE_REGION)))
		return -1;
	if (mark(run, MARK_BEGIN, run->facts.kernel) || launch_start(run->launch, count) ||
	    take_reply(run, ns, count) || mark(run, MARK_END, run->facts.kernel))
		return -1;
	return writer_add_times(run->writer, ns, count);
}

static int record_regions(const struct launch_recorder *run)
{
	for (size_t i = 0; i < run->regions; i++) {
		if (record_region(run, run->ns + i * run->facts.per_region))
			return -1;
	}
	return 0;
}

/* The baseline comes last, because a phone's clock falls while its GPU rests. */
static int record_with_counters(struct recording *recording, void *context)
{
	struct launch_recorder *run = context;

	run->recording = recording;
	run->writer = recording->writer;
	if (record_regions(run) || mark(run, MARK_BEGIN, IDLE_REGION))
		return -1;
	return mark_at(run, boottime_ns() + IDLE_NS, MARK_END, IDLE_REGION);
}

/* An older capture stays until this one is whole. With none, even a cut one is better than nothing. */
static enum output_mode mode_for(const char *path)
{
	return access(path, F_OK) ? OUTPUT_GROWING : OUTPUT_WHEN_WHOLE;
}

static int record_times_alone(struct launch_recorder *run, const char *path)
{
	struct description description = { 0 };
	struct output output;
	bool failed;

	host_describe(&description);
	description_set_launch(&description, &run->facts);
	run->writer = output_open_capture(&output, path, mode_for(path)) ?
			      NULL :
			      output_begin_capture(&output, &description);
	signals_block(&run->signals);
	failed = !run->writer || writer_add_clocks(run->writer) || record_regions(run);
	/* What was recorded until a failure is kept, in a whole file. */
	failed |= run->writer && (writer_finish(run->writer) || output_commit(&output));
	writer_free(run->writer);
	if (output_close(&output) || failed)
		return -1;
	notice("wrote %s: the times of %u launches%s", path, run->regions,
	       description.emulated ? " (emulated)" : "");
	return 0;
}

/* Gives enough launches to keep the GPU busy for an interval. */
static uint32_t launches_per_region(double launch_ns, uint64_t interval_ns, uint32_t regions)
{
	double count = ceil((double)interval_ns / fmax(launch_ns, 1));

	return MIN((uint32_t)fmin(count, MAX_PER_REGION), MAX_LAUNCHES / regions);
}

int launch_record(const struct launch *launch, const struct launch_plan *plan,
		  const struct recording_request *request, struct timing *timing)
{
	const struct launch_plan trial = { plan->warmup, TRIAL_LAUNCHES, plan->restore };
	struct launch_recorder run = { .launch = launch, .regions = plan->repeats };
	struct recording_request with_work = *request;
	struct recording recording;
	bool has_counters;
	sigset_t unblocked;
	int err;

	if (identify_launch(&run.facts, launch->manifest) || launch_measure(launch, &trial, timing))
		return -1;
	text_copy(run.facts.device, sizeof(run.facts.device), timing->device);
	run.facts.cores = launch->runner->device.cores;
	run.facts.driver = timing->facts.kernel;
	run.restores = timing->restored_bytes;
	with_work.output_mode = mode_for(request->output);
	with_work.sampling.needs_counters = true;
	with_work.launch = &run.facts;
	with_work.work = record_with_counters;
	with_work.context = &run;
	has_counters = !recording_prepare(&recording, &with_work);
	if (!has_counters)
		warning("recording the times alone: %s", error_text());
	run.facts.per_region = has_counters ? launches_per_region(timing->min_ns,
								  request->sampling.interval_ns,
								  run.regions) :
					      1;
	run.ns = xcalloc((size_t)run.regions * run.facts.per_region, sizeof(*run.ns));
	sigprocmask(SIG_BLOCK, NULL, &unblocked);
	err = has_counters ? recording_run(&recording) : record_times_alone(&run, request->output);
	sigprocmask(SIG_SETMASK, &unblocked, NULL);
	timing_summarise(timing, run.ns, run.regions * run.facts.per_region);
	timing->warmup += TRIAL_LAUNCHES;
	timing->repeats = run.regions;
	timing->per_repeat = run.facts.per_region;
	free(run.ns);
	return err;
}
