/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording, for a caller who has the loop:
 *
 *	recorder_open(), recorder_start(), and set drain.sink
 *	until it is time to end: recorder_step(), and sleep until next_ns
 *	recorder_finish(), recorder_tell_outcome(), recorder_close()
 *
 * The recorder knows no kind of source. It waits for no signal, and its messages go to the
 * request's @tell.
 */
#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H

#include "record/drain.h"

/*
 * @description: what is planned; recorder_start() replaces it by that of the capture
 * @next_ns:     when recorder_step() is due again
 * @ended_by:    the state in which recorder_finish() found the session
 * @broke_off:   a source failed while it ran, and the current error says why
 * @hung:        a source that did not answer for the last @hung_ns, or NULL
 */
struct recorder {
	struct session session;
	struct description description;
	struct drain drain;
	uint64_t start_ns, next_ns, end_ns;
	enum soctap_state ended_by;
	bool broke_off;
	const struct data_source *hung;
	uint64_t hung_ns;
};

/* Plans the recording, and starts nothing. It fails if nothing can be recorded. Close it either way. */
int recorder_open(struct recorder *recorder, const struct sampling_request *request);
/* This starts threads, which inherit the caller's blocked signals. */
int recorder_start(struct recorder *recorder);
/* Passes on what has been sampled. */
int recorder_step(struct recorder *recorder);
/*
 * After a step, this brings the polled sources up to now, so that they cover all that the sink has.
 * A slow source may lag by half a second, unless the caller asks for @all and so waits for it.
 */
int recorder_catch_up(struct recorder *recorder, bool all);
/*
 * Moves *@time_ns on to the end of a sample of @source that has all that was counted until then.
 * Meanwhile it calls @wait, which sleeps until a time at most, steps the recorder, and may fail.
 */
int recorder_await_sample(struct recorder *recorder, size_t source, uint64_t *time_ns,
			  int (*wait)(void *context, uint64_t wake_ns), void *context);
/* Stops sampling, and passes on the last records. */
int recorder_finish(struct recorder *recorder);
void recorder_tell_outcome(struct recorder *recorder);
void recorder_close(struct recorder *recorder);

/* It is false once another program has stopped or replaced the session. */
static inline bool recorder_is_running(const struct recorder *recorder)
{
	return recorder->drain.state == SOCTAP_STATE_RUNNING;
}

#endif
