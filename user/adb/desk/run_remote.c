// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "adb/desk/adb.h"
#include "adb/desk/download.h"
#include "adb/desk/link.h"
#include "adb/desk/run_remote.h"
#include "adb/desk/setup.h"
#include "base/clock.h"
#include "base/options.h"
#include "base/signals.h"
#include "base/terminal.h"
#include "base/text.h"

/* This is less than a pipe holds, so sending one chunk of input never blocks. */
#define INPUT_BYTES (32 << 10)
/* A signal this soon after the first is the same request: timeout(1) sends two. */
#define REPEAT_NS NS_PER_S
#define KEYBOARD_POLL_MS 50
#define BACKGROUND_POLL_MS 500
#define CONTROL_L '\f'

/*
 * The desk's state while a command runs on the phone.
 *
 * @signals:      a signalfd for the signals that are passed on to the command
 * @stdout_fd:    where the command's standard output goes, or -1 to discard it
 * @status:       the exit status, which is -1 until everything has arrived
 * @can_fetch:    the phone holds a job that a later fetch would find
 * @wants_input:  the phone has asked for more input
 * @signalled_ns: when the first signal was passed on, or 0
 * @taken:        the bytes of output that the phone has not yet been told of in a TAKEN frame
 * @frame:        the frame that is being read
 */
struct remote_run {
	const struct remote_command *remote;
	const char *serial;
	struct link link;
	struct download download;
	struct terminal_state screen;
	int signals, stdout_fd, status;
	bool can_fetch, wants_input;
	uint64_t signalled_ns;
	uint32_t taken;
	struct frame frame;
};

static bool has_flag(const struct remote_run *run, enum job_flags flag)
{
	return run->remote->flags & flag;
}

/* A failed write is ignored, because the next read reports a broken link. */
static void send_number(const struct remote_run *run, enum frame_type type, uint32_t number)
{
	frame_write_number(run->link.to_phone, type, number);
}

static void send_window_size(const struct remote_run *run, enum frame_type type)
{
	struct winsize size = { 0 };

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	send_number(run, type, ((uint32_t)size.ws_row << 16) | size.ws_col);
}

static int pass_signal(struct remote_run *run)
{
	struct signalfd_siginfo signal;

	if (read(run->signals, &signal, sizeof(signal)) < 0 || signal.ssi_signo == SIGCHLD)
		return 0;
	if (!run->signalled_ns) {
		run->signalled_ns = boottime_ns();
		send_number(run, FRAME_SIGNAL, signal.ssi_signo);
	}
	return boottime_ns() - run->signalled_ns < REPEAT_NS ?
		       0 :
		       fail("interrupted again, so the phone is not waited for");
}

/* Writes in pieces that cannot block, so that signals are handled while the reader is slow. */
static int pass_output(struct remote_run *run, int fd)
{
	const struct frame *frame = &run->frame;

	for (size_t done = 0; fd >= 0 && done < frame->size;) {
		struct pollfd events[] = { { .fd = fd, .events = POLLOUT },
					   { .fd = run->signals, .events = POLLIN } };
		ssize_t length;

		poll(events, ARRAY_SIZE(events), -1);
		if (events[1].revents && pass_signal(run))
			return -1;
		if (!events[0].revents)
			continue;
		length = write(fd, frame->data + done, MIN(frame->size - done, PIPE_BUF));
		done += (size_t)MAX(length, 0);
		if (length >= 0 || errno == EAGAIN || errno == EINTR)
			continue;
		if (fd == STDERR_FILENO)
			return 0;
		/* A closed pipe or terminal is for the command to deal with, as it would here. */
		if (errno != EPIPE && !(errno == EIO && has_flag(run, JOB_STDOUT_IS_TERMINAL)))
			return fail("cannot write the command's output: %s", strerror(errno));
		run->stdout_fd = -1;
		send_number(run, FRAME_READER_GONE, 0);
		return 0;
	}
	return 0;
}

static void send_input(struct remote_run *run, const char *bytes, size_t size)
{
	frame_write(run->link.to_phone, FRAME_INPUT, 0, bytes, size);
	run->wants_input = false;
}

static void pass_input(struct remote_run *run)
{
	char chunk[INPUT_BYTES];
	const ssize_t length = read(STDIN_FILENO, chunk, sizeof(chunk));

	if (length >= 0 || errno != EAGAIN)
		send_input(run, chunk, (size_t)MAX(length, 0));
}

/*
 * Passes on keys and size changes. The desk sets up the terminal itself, and does not leave that to
 * the command, so that it can restore the terminal when the cable is pulled.
 */
static void serve_screen(struct remote_run *run)
{
	char keys[64];
	size_t count = 0;
	int key;

	terminal_update(&run->screen);
	if (!run->wants_input || !run->screen.visible)
		return;
	if (run->screen.stale) {
		run->screen.stale = false;
		send_window_size(run, FRAME_RESIZE);
		keys[count++] = CONTROL_L;
	}
	while (count < sizeof(keys) && (key = terminal_key()) >= 0)
		keys[count++] = (char)key;
	if (count)
		send_input(run, keys, count);
}

/* The phone has found a job for a fetch. One that would never end by itself is stopped. */
static int handle_job(struct remote_run *run, uint32_t flags)
{
	run->can_fetch = true;
	if (download_resume(&run->download, flags))
		return -1;
	if (has_flag(run, JOB_DISCARD))
		send_number(run, FRAME_SIGNAL, SIGTERM);
	else if (flags & JOB_ENDLESS)
		send_number(run, FRAME_SIGNAL, SIGINT);
	if (run->download.stream.path)
		run->stdout_fd = run->download.stream.fd;
	else if (run->remote->fetch_to && !strcmp(run->remote->fetch_to, STANDARD_OUTPUT))
		run->stdout_fd = STDERR_FILENO;
	return 0;
}

static int handle_status(struct remote_run *run, int status)
{
	if (download_finish(&run->download))
		return -1;
	send_number(run, FRAME_RECEIPT, 0);
	run->status = status;
	if (has_flag(run, JOB_DISCARD)) {
		notice("discarded what was left on the phone");
		run->status = EXIT_DONE;
	}
	return 0;
}

static int handle_frame(struct remote_run *run)
{
	const struct frame *frame = &run->frame;
	const bool is_shown = !has_flag(run, JOB_DISCARD);
	const bool is_visible = !has_flag(run, JOB_FULL_SCREEN) || run->screen.visible;

	switch (frame->type) {
	case FRAME_JOB:
		return handle_job(run, frame->number);
	case FRAME_STDOUT:
		return is_shown && is_visible ? pass_output(run, run->stdout_fd) : 0;
	case FRAME_STDERR:
		return is_shown ? pass_output(run, STDERR_FILENO) : 0;
	case FRAME_MORE_INPUT:
		run->wants_input = true;
		return 0;
	case FRAME_RESULT:
	case FRAME_RESULT_FOLDER:
	case FRAME_INNER_FOLDER:
	case FRAME_INNER_FILE:
	case FRAME_END_OF_FOLDER:
	case FRAME_TRIGGER:
	case FRAME_DATA:
		return download_handle_frame(&run->download, frame);
	case FRAME_STATUS:
		return handle_status(run, (int)(frame->number & UINT8_MAX));
	case FRAME_FAILURE:
		run->can_fetch = false;
		return fail("%s", frame->data);
	default:
		return fail("the phone's reply is garbled");
	}
}

static int take_frame(struct remote_run *run)
{
	if (handle_frame(run))
		return -1;
	run->taken += frame_output_bytes(&run->frame);
	if (run->taken >= OUTPUT_TAKEN_BYTES) {
		send_number(run, FRAME_TAKEN, run->taken);
		run->taken = 0;
	}
	return 0;
}

static int read_link(struct remote_run *run)
{
	switch (frame_read_some(run->link.from_phone, &run->frame)) {
	case FRAME_WHOLE:
		return take_frame(run);
	case FRAME_PARTIAL:
		return 0;
	default:
		return link_fail(&run->link, "lost the phone", "connect it again");
	}
}

/* Reading the terminal from the background would stop this process with SIGTTIN. */
static bool is_in_background(void)
{
	const pid_t owner = tcgetpgrp(STDIN_FILENO);

	return owner > 0 && owner != getpgrp();
}

static int serve_once(struct remote_run *run)
{
	const bool awaits_input = run->wants_input && has_flag(run, JOB_READS_INPUT);
	const bool must_wait = awaits_input && is_in_background();
	enum {
		LINK,
		SIGNALS,
		INPUT
	};
	struct pollfd events[] = {
		[LINK] = { .fd = run->link.from_phone, .events = POLLIN },
		[SIGNALS] = { .fd = run->signals, .events = POLLIN },
		[INPUT] = { .fd = awaits_input && !must_wait ? STDIN_FILENO : -1,
			    .events = POLLIN },
	};
	int timeout_ms = must_wait ? BACKGROUND_POLL_MS : -1;

	if (has_flag(run, JOB_FULL_SCREEN)) {
		serve_screen(run);
		timeout_ms = KEYBOARD_POLL_MS;
	}
	poll(events, ARRAY_SIZE(events), timeout_ms);
	if (events[SIGNALS].revents && pass_signal(run))
		return -1;
	if (events[INPUT].revents && !is_in_background())
		pass_input(run);
	return events[LINK].revents ? read_link(run) : 0;
}

static int advise_fetch(const struct remote_run *run)
{
	const struct remote_command *remote = run->remote;
	const char *first = remote->outputs.count ? remote->outputs.items[0] : remote->fetch_to;
	const bool needs_name = has_flag(run, JOB_STREAMS_FILE) || error_is_usage();
	const char *placeholder = run->download.flags & JOB_WRITES_FOLDER ? "DIR" : "FILE";
	const char *path = needs_name ? placeholder : first;
	char *serial = shell_quote(run->serial), *name = path ? shell_quote(path) : NULL;

	error_set(
		"%s. The command goes on, and the phone keeps its results for: soctap --adb=%s fetch%s%s",
		error_text(), serial, name ? " -o " : "", name ?: "");
	free(name);
	free(serial);
	return -1;
}

/*
 * The loop goes on after the exit status until the link closes, by when the phone has removed the
 * job. So it always ends in a read error, which matters only if no status came.
 */
static int follow(struct remote_run *run)
{
	sigset_t signals;

	signals_block(&signals);
	run->signals = signalfd(-1, &signals, SFD_CLOEXEC);
	if (run->signals < 0)
		return fail("cannot wait for signals: %s", strerror(errno));
	if (has_flag(run, JOB_FULL_SCREEN))
		terminal_open();
	send_window_size(run, FRAME_START);
	run->can_fetch = has_flag(run, JOB_DURABLE);
	while (!serve_once(run))
		;
	terminal_close();
	close(run->signals);
	return run->status < 0 && run->can_fetch ? advise_fetch(run) : run->status;
}

static int run_over_link(const char *serial, const char *line, const struct remote_command *remote)
{
	struct remote_run run = { remote, serial, .download = { remote, remote->flags },
				  .stdout_fd = STDOUT_FILENO, .status = -1 };
	const bool failed = link_open(&run.link, serial, line) ||
			    link_send_request(&run.link, remote);
	const int status = failed ? -1 : follow(&run);

	download_close(&run.download);
	link_close(&run.link);
	return status;
}

static void suggest_report(const char *capture)
{
	char *word = shell_quote(capture);

	notice("next: soctap report %s -o report.html", word);
	free(word);
}

int run_remote(const char *wanted, struct remote_command *remote)
{
	char *serial, *line;
	int status;

	if (isatty(STDOUT_FILENO))
		remote->flags |= JOB_STDOUT_IS_TERMINAL;
	if (isatty(STDERR_FILENO))
		remote->flags |= JOB_STDERR_IS_TERMINAL;
	serial = remote_command_need_tool(remote, TOOL_SOCTAP) ? NULL : adb_choose_device(wanted);
	line = serial ? setup_phone(serial, remote) : NULL;
	status = line ? run_over_link(serial, line, remote) : -1;
	if (!status && remote->capture)
		suggest_report(remote->capture);
	free(line);
	free(serial);
	return status;
}
