// SPDX-License-Identifier: GPL-2.0
/* The signals are blocked and the loop sleeps in sigtimedwait(), so there is no signal handler. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/child.h"
#include "base/error.h"
#include "base/signals.h"
#include "cli/recording.h"

static struct progress_figures figures_at(const struct recording *recording, uint64_t now_ns)
{
	return (struct progress_figures){
		.elapsed_ns = now_ns - recording->recorder.start_ns,
		.samples = drain_samples(&recording->recorder.drain),
		.lost = recording->recorder.drain.lost,
		.bytes = writer_bytes(recording->writer),
	};
}

static int tell_observer(struct recording *recording)
{
	const struct observer *observer = recording->observer;
	uint64_t next_ns = UINT64_MAX;
	const int result = recorder_catch_up(&recording->recorder, false) ?:
				   observer->caught_up(observer->context, &next_ns);

	recording->recorder.next_ns = MIN(recording->recorder.next_ns, next_ns);
	recording->told_to_stop |= result == WATCH_DONE;
	return MIN(result, 0);
}

static int write_clocks(struct recording *recording)
{
	struct clock_snapshot snapshot;

	while (clock_log_take(recording->clocks, &snapshot)) {
		if (writer_add_snapshot(recording->writer, &snapshot))
			return -1;
	}
	return 0;
}

static int step_if_due(struct recording *recording)
{
	const uint64_t now_ns = boottime_ns();
	struct progress_figures figures;

	if (now_ns < recording->recorder.next_ns)
		return 0;
	if (recorder_step(&recording->recorder) ||
	    (recording->observer && tell_observer(recording)))
		return -1;
	if (!recording->writer)
		return 0;
	if (write_clocks(recording) || writer_flush(recording->writer))
		return -1;
	figures = figures_at(recording, now_ns);
	if (!recording->request->quiet)
		progress_update(&recording->progress, &figures);
	return 0;
}

/* Returns false if a signal or the command's end says to stop. */
static bool sleep_until(struct recording *recording, uint64_t wake_ns)
{
	const int signal = signals_await(&recording->signals, wake_ns);

	if (signal != SIGCHLD) {
		recording->told_to_stop |= signal > 0;
		return signal < 0;
	}
	if (!recording->child || !child_ended(recording->child, &recording->child_status))
		return true;
	recording->child = 0;
	return false;
}

static int run_until(struct recording *recording, uint64_t deadline_ns)
{
	while (boottime_ns() < deadline_ns) {
		if (step_if_due(recording))
			return -1;
		if (!recorder_is_running(&recording->recorder) || recording->told_to_stop ||
		    !sleep_until(recording, MIN(deadline_ns, recording->recorder.next_ns)))
			break;
	}
	return 0;
}

static int run_to_end(struct recording *recording)
{
	const uint64_t duration_ns = recording->request->duration_ns;

	return run_until(recording,
			 duration_ns ? recording->recorder.start_ns + duration_ns : UINT64_MAX);
}

static int start_command(struct recording *recording, char *const *command)
{
	pid_t child = command ? child_start(command) : 0;

	recording->child = MAX(child, 0);
	return MIN(child, 0);
}

/* A recording with no end of its own is meant to end by a signal, so that does not cut it. */
static bool was_cut(const struct recording *recording, bool has_end)
{
	return !recorder_is_running(&recording->recorder) || (recording->told_to_stop && has_end);
}

enum stretch_end recording_stretch(struct recording *recording, uint64_t duration_ns,
				   char *const *command, uint64_t *end_ns)
{
	if (start_command(recording, command) ||
	    run_until(recording, duration_ns ? boottime_ns() + duration_ns : UINT64_MAX))
		return STRETCH_FAILED;
	*end_ns = boottime_ns();
	if (was_cut(recording, duration_ns || command))
		return STRETCH_CUT;
	if (recording->child)
		child_terminate(recording->child);
	recording->child = 0;
	return recording->child_status ? STRETCH_COMMAND_FAILED : STRETCH_WHOLE;
}

int recording_mark(struct recording *recording, uint64_t time_ns, enum mark_kind kind,
		   const char *text)
{
	return drain_ticked(&recording->recorder.drain) ?:
		       own_marks_add(&recording->marks, time_ns, kind, text);
}

int recording_wait(struct recording *recording, uint64_t wake_ns)
{
	if (!sleep_until(recording, MIN(wake_ns, recording->recorder.next_ns)))
		return fail("interrupted");
	if (step_if_due(recording))
		return -1;
	return recorder_is_running(&recording->recorder) ?
		       0 :
		       fail("the session was stopped or replaced");
}

static void end_observer(struct recording *recording)
{
	if (recording->observer)
		recording->observer->end(recording->observer->context);
	recording->observer = NULL;
}

/* The file is closed whole even if a source broke off. */
static int finish(struct recording *recording)
{
	struct recorder *recorder = &recording->recorder;
	struct writer *writer = recording->writer;
	struct progress_figures figures;

	if (recorder_finish(recorder) || own_marks_flush(&recording->marks) ||
	    (writer &&
	     (write_clocks(recording) || writer_add_clocks(writer) || writer_finish(writer))) ||
	    output_commit(&recording->output))
		return -1;
	end_observer(recording);
	if (recorder->broke_off)
		return writer ? fail_within("%s is whole, but ", recording->output.path) : -1;
	recorder_tell_outcome(recorder);
	if (!writer || recording->request->quiet)
		return 0;
	figures = figures_at(recording, recorder->end_ns);
	progress_tell_written(recording->output.path, &figures, recorder->description.emulated);
	return 0;
}

static int open_sink(struct recording *recording)
{
	const struct observer *observer = recording->request->observer;
	struct recorder *recorder = &recording->recorder;

	if (recording->request->output) {
		recording->writer = output_begin_capture(&recording->output,
							 &recorder->description);
		if (!recording->writer)
			return -1;
	}
	recorder->drain.sink.writer = recording->writer;
	if (recording->request->drops_marks)
		recorder->drain.sink.take_mark = drop_mark;
	if (recording->request->work) {
		recording->marks = (struct own_marks){ recording->writer,
						       .description = &recorder->description };
		recorder->drain.sink.take_mark = own_marks_take_other;
		recorder->drain.sink.context = &recording->marks;
	}
	if (!observer)
		return 0;
	recording->observer = observer;
	recorder->drain.sink.take_record = observer->take_record;
	if (!recording->writer)
		recorder->drain.sink.take_mark = observer->take_mark;
	recorder->drain.sink.context = observer->context;
	return observer->begin(observer->context, &recorder->description, recorder->start_ns);
}

/* All that can be refused comes before an older output file is touched, or a session replaced. */
static int begin(struct recording *recording)
{
	const struct recording_request *request = recording->request;

	if ((request->command &&
	     (request->sampling.replace ? child_try : child_check)(request->command[0])) ||
	    (request->output &&
	     output_open_capture(&recording->output, request->output, request->output_mode)))
		return -1;
	signals_block(&recording->signals);
	recording->clocks = request->output ? clock_log_new() : NULL;
	if ((request->output && !recording->clocks) || recorder_start(&recording->recorder) ||
	    (!request->work && start_command(recording, request->command)))
		return -1;
	if (request->launch)
		description_set_launch(&recording->recorder.description, request->launch);
	if (open_sink(recording))
		return -1;
	if (request->output)
		progress_begin(&recording->progress, request->duration_ns,
			       request->command || request->work);
	return 0;
}

/* What was recorded until the work failed is kept, in a whole file. */
static int run_work(struct recording *recording)
{
	char *why;

	if (!recording->request->work(recording, recording->request->context))
		return 0;
	why = xstrdup(error_text());
	/* The work's failure already says if the session has ended. */
	recording->recorder.drain.state = SOCTAP_STATE_RUNNING;
	finish(recording);
	error_set("%s", why);
	free(why);
	return -1;
}

int recording_prepare(struct recording *recording, const struct recording_request *request)
{
	*recording = (struct recording){ request, .output.fd = -1 };
	if (!recorder_open(&recording->recorder, &request->sampling))
		return 0;
	recorder_close(&recording->recorder);
	return -1;
}

int recording_run(struct recording *recording)
{
	const struct recording_request *request = recording->request;
	bool failed = begin(recording) || (request->work ? run_work : run_to_end)(recording);
	const bool session_ended = !recorder_is_running(&recording->recorder);

	if (request->was_cut)
		*request->was_cut = was_cut(recording, request->duration_ns || request->command);
	progress_clear(&recording->progress);
	failed = failed || finish(recording);
	end_observer(recording);
	own_marks_free(&recording->marks);
	writer_free(recording->writer);
	clock_log_free(recording->clocks);
	recorder_close(&recording->recorder);
	/* The end of a session is no reason to stop the user's command. */
	while (session_ended && recording->child &&
	       sleep_until(recording, boottime_ns() + NS_PER_S))
		;
	if (recording->child)
		child_terminate(recording->child);
	return output_close(&recording->output) || failed ? -1 : recording->child_status;
}

int record(const struct recording_request *request)
{
	struct recording recording;

	return recording_prepare(&recording, request) ?: recording_run(&recording);
}
