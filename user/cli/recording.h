/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording in the foreground. This is what the commands that record have in common: it writes
 * the capture, runs the user's command, shows the progress, and ends on a signal.
 */
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include <signal.h>

#include "base/clock_log.h"
#include "cli/own_marks.h"
#include "cli/progress.h"
#include "record/output.h"
#include "record/recorder.h"

#define WATCH_DONE 1

/*
 * Follows a recording as it runs. @begin and @caught_up may fail.
 *
 * @begin:     the description lasts until @end has returned
 * @take_mark: gets the marks, unless they go into a capture
 * @caught_up: all that was sampled has been passed on. It sets when it wants to be called next, and
 *             ends the recording by returning WATCH_DONE.
 * @end:       comes ahead of any closing message
 */
struct observer {
	int (*begin)(void *context, const struct description *description, uint64_t start_ns);
	void (*take_record)(void *context, size_t source, const struct record *record);
	void (*take_mark)(void *context, const struct mark *mark);
	int (*caught_up)(void *context, uint64_t *next_ns);
	void (*end)(void *context);
	void *context;
};

struct recording;

/*
 * @output:   the capture's path, or NULL for none; a @quiet one is not announced
 * @drops_marks: the capture gets no marks, whose texts other programs choose
 * @was_cut:  if given, is told whether it ended before its duration or its command did
 * @duration_ns, @command: either ends it; they are 0 and NULL if not given
 * @launch:   what @work launches, for the capture's description
 * @work:     if given, takes the place of the duration and the command, and the recording lasts
 *            until it returns. It gets @context, and waits with the functions below. It has an
 *            @output, and no @observer.
 */
struct recording_request {
	struct sampling_request sampling;
	const char *output;
	enum output_mode output_mode;
	bool quiet;
	bool drops_marks;
	bool *was_cut;
	const struct observer *observer;
	uint64_t duration_ns;
	char *const *command;
	const struct launch_facts *launch;
	int (*work)(struct recording *recording, void *context);
	void *context;
};

/*
 * @observer: the request's, from its begin to its end
 * @child:    the user's command, or 0 when none runs
 * @marks:    only for a request with @work
 */
struct recording {
	const struct recording_request *request;
	struct recorder recorder;
	sigset_t signals;
	struct output output;
	struct writer *writer;
	struct clock_log *clocks;
	const struct observer *observer;
	struct progress progress;
	pid_t child;
	int child_status;
	bool told_to_stop;
	struct own_marks marks;
};

/* Finds the counters, and starts nothing. It fails if none can be recorded. */
int recording_prepare(struct recording *recording, const struct recording_request *request);
/* Records, and cleans up. Returns the command's exit status, which is 0 if there is none. */
int recording_run(struct recording *recording);
/* Does both. */
int record(const struct recording_request *request);

enum stretch_end {
	STRETCH_FAILED = -1,
	STRETCH_WHOLE,
	STRETCH_COMMAND_FAILED,
	STRETCH_CUT,
};

/* Records one stretch, for @duration_ns or while @command runs, and gives the time of its end. */
enum stretch_end recording_stretch(struct recording *recording, uint64_t duration_ns,
				   char *const *command, uint64_t *end_ns);
/* Writes a mark of the work's own, at a time that has passed. */
int recording_mark(struct recording *recording, uint64_t time_ns, enum mark_kind kind,
		   const char *text);
/* Sleeps until @wake_ns at most, and does what is due. It fails on a signal or the session's end. */
int recording_wait(struct recording *recording, uint64_t wake_ns);

#endif
