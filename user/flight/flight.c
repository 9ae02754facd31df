// SPDX-License-Identifier: GPL-2.0
/*
 * The flight recorder's daemon. It records all the time, and between two steps it answers the
 * clients of its socket. It keeps a history of its own, although the module has rings: that way it
 * has the GPU's clock, works with either backend, and can still dump after it has been replaced.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/options.h"
#include "base/signals.h"
#include "base/socket.h"
#include "base/text.h"
#include "base/units.h"
#include "flight/flight.h"

#define STEP_NS (100 * NS_PER_MS)
#define RESUME_NS (250 * NS_PER_MS)
#define REQUEST_PATIENCE_MS 200
#define BACKLOG 8

/*
 * @ready:   the pipe on which the starter waits, until sampling has begun; -1 in the foreground
 * @stopper: the client who asked for the stop, and gets its reply once the session has ended
 * @dumper:  the client whose dump waits for the slow sources to catch up
 * @signal_fd: is readable while one of the @signals is pending
 * @resume_fd: is readable after a suspend, which would not shorten a wait for the next step
 * @session_ended: another program ended the last recording, so we start again when we can
 * @left_out: the events for which the recording got no hardware counter
 */
struct flight {
	const struct flight_request *request;
	int listener, ready, stopper, dumper, signal_fd, resume_fd;
	bool has_begun, sampling, session_ended;
	char left_out[FACT_SIZE];
	sigset_t signals;
	struct clock_log *clocks;
	struct history history;
	struct trigger trigger;
	struct pacer pacer;
	struct idle_watch idle;
};

static void describe(const struct flight *flight, char *text, size_t size)
{
	const uint64_t idle_interval_ns = flight->request->idle_interval_ns;

	text_append(text, size, "the flight recorder (pid %d) holds the last %s, in %s%s%s",
		    getpid(), duration(flight->history.span_ns).text,
		    quantity((double)flight->history.bytes, "B").text,
		    flight->history.description.emulated ? " (emulated)" : "",
		    flight->sampling || flight->stopper >= 0 ?
			    "" :
			    "; it waits for another recorder to end");
	if (*flight->left_out)
		text_append(text, size,
			    "; it began without %s, and must be started again to get them",
			    flight->left_out);
	if (idle_interval_ns)
		text_append(text, size, "; it samples every %s while the device is idle%s",
			    duration(idle_interval_ns).text,
			    flight->idle.is_idle ? ", as it is now" : "");
	if (flight->request->trigger.condition)
		trigger_describe(&flight->trigger, text, size);
}

static void reply_with_state(const struct flight *flight, int client, int fd)
{
	char reply[FLIGHT_REPLY_SIZE - 1] = "+";

	describe(flight, reply, sizeof(reply));
	socket_send(client, reply, fd);
}

/* The dump goes into memory, so that a slow disk or pipe is the client's to wait for. */
static void reply_with_dump(const struct flight *flight, int client)
{
	int fd = memfd_create("dump", MFD_CLOEXEC);

	if (fd >= 0 && !history_write(&flight->history, history_start_ns(&flight->history),
				      (struct trigger_facts){ 0 }, fd))
		reply_with_state(flight, client, fd);
	else
		socket_send(client, "-the flight recorder has no memory for a dump", -1);
	if (fd >= 0)
		close(fd);
}

static void serve(struct flight *flight, int client)
{
	struct pollfd input = { .fd = client, .events = POLLIN };
	const bool is_trusted = uid_is_trusted(socket_peer(client));
	char request[16] = "";

	if (poll(&input, 1, is_trusted ? REQUEST_PATIENCE_MS : 1) > 0)
		socket_receive(client, request, sizeof(request), NULL);
	if (!is_trusted)
		socket_send(client, "-the flight recorder is another user's; run this as root", -1);
	else if (!strcmp(request, FLIGHT_STOP))
		flight->stopper = client;
	else if (!strcmp(request, FLIGHT_DUMP) && flight->sampling)
		flight->dumper = client;
	else if (!strcmp(request, FLIGHT_DUMP))
		reply_with_dump(flight, client);
	else
		reply_with_state(flight, client, -1);
	if (flight->stopper != client && flight->dumper != client)
		close(client);
}

/*
 * Serves clients until @wake_ns, or until one needs a step for its dump. Gives false for a stop. The
 * time is checked after each client, so that no number of them can hold up the sampling.
 */
static bool serve_until(struct flight *flight, uint64_t wake_ns)
{
	struct pollfd inputs[] = { { .fd = flight->listener, .events = POLLIN },
				   { .fd = flight->signal_fd, .events = POLLIN },
				   { .fd = flight->resume_fd, .events = POLLIN } };

	do {
		const struct timespec pause = to_timespec(wake_ns - MIN(boottime_ns(), wake_ns));
		int client = -1;

		if (ppoll(inputs, ARRAY_SIZE(inputs), &pause, NULL) <= 0)
			break;
		if (inputs[1].revents && signals_await_stop(&flight->signals, 0))
			return false;
		if (inputs[2].revents && clock_jumps_await(flight->resume_fd))
			break;
		if (inputs[0].revents)
			client = accept4(flight->listener, NULL, NULL, SOCK_CLOEXEC);
		if (client >= 0)
			serve(flight, client);
	} while (flight->stopper < 0 && flight->dumper < 0 && boottime_ns() < wake_ns);
	return flight->stopper < 0;
}

static void detach_from_terminal(void)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (null < 0)
		return;
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	close(null);
}

/* In the background it lets go of the terminal, so that a shell over adb can end. */
static void announce(struct flight *flight)
{
	char text[FLIGHT_REPLY_SIZE] = "";

	describe(flight, text, sizeof(text));
	notice("%s", text);
	flight->has_begun = true;
	if (flight->request->foreground)
		return;
	detach_from_terminal();
	socket_send(flight->ready, "+", -1);
	close(flight->ready);
}

/* Fails if a recording of @description could not serve the trigger. */
static int check_trigger(const struct flight_request *request,
			 const struct description *description)
{
	const uint64_t span_ns = history_fit_ns(description, request->span_ns);

	if (!request->trigger.condition)
		return 0;
	if (span_ns < trigger_span_ns(&request->trigger))
		return fail(
			"only %s fit in memory, too little for the trigger's files; shorten --before and --after, raise -i, or record fewer counters",
			duration(span_ns).text);
	return trigger_check(&request->trigger, description);
}

static int begin(struct flight *flight, struct recorder *recorder)
{
	const struct flight_request *request = flight->request;

	recorder->description.idle_interval_ns = request->idle_interval_ns;
	history_begin(&flight->history, &recorder->description, request->span_ns);
	if (request->trigger.condition)
		trigger_begin(&flight->trigger, recorder->start_ns);
	*flight->left_out = '\0';
	for_each_source(source, &recorder->session.plan) {
		if (*source->left_out)
			text_append_item(flight->left_out, sizeof(flight->left_out),
					 source->left_out);
	}
	flight->pacer = (struct pacer){ .recorder = recorder };
	flight->clocks = clock_log_new();
	if (!flight->clocks ||
	    (request->idle_interval_ns && idle_begin(&flight->idle, &flight->pacer)))
		return -1;
	flight->sampling = true;
	if (flight->has_begun)
		return 0;
	if (flight->history.span_ns < request->span_ns)
		warning("%s do not fit in memory; raise -i, or record fewer counters",
			duration(request->span_ns).text);
	if (request->trigger.condition)
		files_warn_of_others(&request->trigger.files, request->trigger.text);
	announce(flight);
	return 0;
}

static void take_record(void *context, size_t source, const struct record *record)
{
	struct flight *flight = context;

	if (flight->request->idle_interval_ns)
		idle_add(&flight->idle, source, record);
	if (flight->request->trigger.condition)
		trigger_add(&flight->trigger, source, record);
	else
		history_add(&flight->history, source, record);
}

static void take_mark(void *context, const struct mark *mark)
{
	history_add_mark(&((struct flight *)context)->history, mark);
}

static void note_clocks(struct flight *flight)
{
	struct clock_snapshot snapshot;

	while (flight->clocks && clock_log_take(flight->clocks, &snapshot))
		history_add_clocks(&flight->history, &snapshot);
}

static void serve_dumper(struct flight *flight)
{
	if (flight->dumper < 0)
		return;
	reply_with_dump(flight, flight->dumper);
	close(flight->dumper);
	flight->dumper = -1;
}

/* A file that waits for its --after gets that at the full rate. */
static int adapt_pace(struct flight *flight)
{
	const bool has_trigger = flight->request->trigger.condition;

	idle_look(&flight->idle, flight->trigger.fired_ns);
	pacer_poll(&flight->pacer, flight->idle.is_idle && has_trigger &&
					   trigger_rests_on_sensors(&flight->trigger));
	return pacer_set(&flight->pacer,
			 flight->idle.is_idle ? flight->request->idle_interval_ns : 0);
}

static int step(struct flight *flight, struct recorder *recorder)
{
	const bool is_for_dump = flight->dumper >= 0;

	if ((is_for_dump && flight->idle.is_idle && pacer_sample_now(&flight->pacer)) ||
	    recorder_step(recorder) || recorder_catch_up(recorder, is_for_dump))
		return -1;
	note_clocks(flight);
	history_catch_up(&flight->history, boottime_ns());
	if (flight->request->trigger.condition)
		trigger_run(&flight->trigger, boottime_ns());
	if (flight->request->idle_interval_ns && adapt_pace(flight))
		return -1;
	serve_dumper(flight);
	return 0;
}

static uint64_t next_step_ns(const struct flight *flight, const struct recorder *recorder)
{
	return flight->idle.is_idle ? flight->idle.next_ns :
				      MIN(recorder->next_ns, boottime_ns() + STEP_NS);
}

static int record_and_serve(struct flight *flight, struct recorder *recorder)
{
	recorder->drain.sink = (struct record_sink){ NULL, take_record, take_mark,
						     .context = flight };
	do {
		if (step(flight, recorder))
			return -1;
	} while (recorder_is_running(recorder) &&
		 serve_until(flight, next_step_ns(flight, recorder)));
	/* The clock is read first, while its step may still be a long one. */
	if (flight->idle.is_idle &&
	    (recorder_catch_up(recorder, false) || pacer_set(&flight->pacer, 0)))
		return -1;
	return recorder_finish(recorder) || recorder->broke_off ? -1 : 0;
}

static void end(struct flight *flight)
{
	note_clocks(flight);
	clock_log_free(flight->clocks);
	flight->clocks = NULL;
	idle_end(&flight->idle);
	if (flight->request->trigger.condition)
		trigger_end(&flight->trigger);
	serve_dumper(flight);
	flight->sampling = false;
}

/* A refusal comes before --replace has ended anyone. The start can still lose a source, though. */
static int start_recorder(const struct flight *flight, struct recorder *recorder)
{
	if (check_trigger(flight->request, &recorder->description) ||
	    (flight->request->idle_interval_ns && idle_check()) || recorder_start(recorder))
		return -1;
	return check_trigger(flight->request, &recorder->description);
}

static int record_once(struct flight *flight, const struct sampling_request *request)
{
	struct recorder recorder;
	int err = recorder_open(&recorder, request) ?: start_recorder(flight, &recorder);

	if (!err) {
		err = begin(flight, &recorder) ?: record_and_serve(flight, &recorder);
		end(flight);
		flight->session_ended = recorder.ended_by != SOCTAP_STATE_RUNNING;
	}
	if (!err)
		recorder_tell_outcome(&recorder);
	recorder_close(&recorder);
	return err;
}

static __printf(1, 2) void tell_nothing(const char *format __maybe_unused, ...)
{
}

/* After it has been replaced, it tries again until the other recorder has ended. */
static int keep_recording(struct flight *flight)
{
	struct sampling_request request = flight->request->sampling;
	int status;

	signals_block(&flight->signals);
	flight->signal_fd = signalfd(-1, &flight->signals, SFD_CLOEXEC);
	flight->resume_fd = clock_jumps_open();
	if (flight->signal_fd < 0 || flight->resume_fd < 0)
		return fail("cannot wait for signals or a resume: %s", strerror(errno));
	status = record_once(flight, &request);
	/* The tries below overwrite the error, so a daemon that goes on tells it now. */
	if (status && flight->session_ended)
		status = conclude(status);
	request.replace = false;
	request.resumes = &flight->history.description;
	/* Each try would repeat the warnings of the first. */
	request.tell = tell_nothing;
	while (flight->has_begun && flight->session_ended && flight->stopper < 0) {
		/* A hung GPU may have kept the last recording's process until now. */
		waitpid(-1, NULL, WNOHANG);
		if (!serve_until(flight, boottime_ns() + RESUME_NS))
			break;
		record_once(flight, &request);
	}
	close(flight->signal_fd);
	close(flight->resume_fd);
	return status;
}

static int run_daemon(const struct flight_request *request, int listener, int ready)
{
	struct flight flight = { request, listener, ready, .stopper = -1, .dumper = -1 };
	int status;

	flight.trigger = (struct trigger){ .request = &request->trigger,
					   .history = &flight.history };
	/* The daemon would otherwise keep the working directory's file system busy. */
	if (chdir("/"))
		return fail("cannot leave the working directory: %s", strerror(errno));
	status = keep_recording(&flight);
	close(listener);
	if (flight.stopper >= 0)
		reply_with_state(&flight, flight.stopper, -1);
	history_free(&flight.history);
	return status;
}

/* If one of 0 to 2 were free, a socket could get it, and be lost when the daemon detaches. */
static void fill_standard_descriptors(void)
{
	int fd;

	do
		fd = open("/dev/null", O_RDWR | O_CLOEXEC);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

static int fork_daemon(const struct flight_request *request, int listener)
{
	char word[2];
	int ready;
	const pid_t pid = child_fork(&ready);

	if (pid < 0)
		return -1;
	if (!pid) {
		setsid();
		/* Whoever reads a pipe that the starter was given would wait for the daemon's end. */
		file_close_all_but(STDERR_FILENO + 1, (int[]){ listener, ready }, 2);
		_exit(conclude(run_daemon(request, listener, ready)));
	}
	close(listener);
	return socket_receive(ready, word, sizeof(word), NULL) > 0 ? EXIT_DONE : child_wait(pid);
}

int flight_start(const struct flight_request *request)
{
	int listener;

	fill_standard_descriptors();
	listener = socket_bind(FLIGHT_SOCKET, SOCK_SEQPACKET);
	if (listener < 0 && errno == EADDRINUSE)
		return fail(
			"a flight recorder is running already; see soctap status, or soctap stop");
	if (listener < 0 || listen(listener, BACKLOG))
		return fail("cannot open a socket: %s", strerror(errno));
	return request->foreground ? run_daemon(request, listener, -1) :
				     fork_daemon(request, listener);
}
