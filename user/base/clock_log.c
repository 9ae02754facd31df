// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock_log.h"
#include "base/error.h"
#include "base/shared_ring.h"

#define JUMP_SLOTS 16

/*
 * @timer:    from clock_jumps_open()
 * @jumps:    the snapshots that @thread takes after each jump
 * @position: the number of the next of those to hand out
 * @last_ns:  the time of the last snapshot that was handed out
 * @before:   with @after, the snapshots around the time that was last converted
 */
struct clock_log {
	int timer;
	pthread_t thread;
	struct shared_ring *jumps;
	uint64_t position, last_ns;
	struct clock_snapshot before, after;
	bool has_after;
};

struct clock_snapshot clock_snapshot_now(void)
{
	const uint64_t now_ns = boottime_ns();

	return (struct clock_snapshot){ now_ns, now_ns + clock_offset_ns(CLOCK_MONOTONIC),
					now_ns + clock_offset_ns(CLOCK_MONOTONIC_RAW),
					now_ns + clock_offset_ns(CLOCK_REALTIME) };
}

uint64_t clock_convert(uint64_t boottime_ns, enum time_base base,
		       const struct clock_snapshot *before, const struct clock_snapshot *after)
{
	uint64_t ns = boottime_ns;

	if (base != TIME_BASE_MONOTONIC && base != TIME_BASE_UNIX)
		return ns;
	ns += base == TIME_BASE_UNIX ? before->unix_ns : before->monotonic_ns;
	ns -= MIN(before->boottime_ns, ns);
	/* MONOTONIC stops during a suspend, so the next snapshot caps the result. */
	return base == TIME_BASE_MONOTONIC && after ? MIN(ns, after->monotonic_ns) : ns;
}

/* The timer stays disarmed, because a second clock in use lengthens every timer interrupt. */
int clock_jumps_open(void)
{
	const struct itimerspec never = { 0 };
	const int timer = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC);

	if (timer >= 0)
		timerfd_settime(timer, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL);
	return timer;
}

bool clock_jumps_await(int timer)
{
	uint64_t expiries;

	return TEMP_FAILURE_RETRY(read(timer, &expiries, sizeof(expiries))) < 0 &&
	       errno == ECANCELED;
}

static void *note_jumps(void *argument)
{
	struct clock_log *log = argument;

	while (clock_jumps_await(log->timer)) {
		const struct clock_snapshot snapshot = clock_snapshot_now();

		shared_ring_append(log->jumps, &snapshot);
	}
	return NULL;
}

static void release(struct clock_log *log)
{
	if (log->timer >= 0)
		close(log->timer);
	shared_ring_free(log->jumps);
	free(log);
}

struct clock_log *clock_log_new(void)
{
	struct clock_log *log = xcalloc(1, sizeof(*log));
	int error;

	log->jumps = shared_ring_new(JUMP_SLOTS, sizeof(struct clock_snapshot));
	log->timer = clock_jumps_open();
	log->before = clock_snapshot_now();
	error = log->timer < 0 ? errno : pthread_create(&log->thread, NULL, note_jumps, log);
	if (!error)
		return log;
	error_set("cannot watch the system's clocks: %s", strerror(error));
	release(log);
	return NULL;
}

void clock_log_free(struct clock_log *log)
{
	const struct itimerspec at_once = { .it_value.tv_nsec = 1 };

	if (!log)
		return;
	timerfd_settime(log->timer, 0, &at_once, NULL);
	pthread_join(log->thread, NULL);
	release(log);
}

static bool take_jump(struct clock_log *log, struct clock_snapshot *snapshot)
{
	while (shared_ring_read(log->jumps, &log->position, snapshot, 1)) {
		log->position++;
		if (snapshot->boottime_ns > log->last_ns)
			return true;
	}
	return false;
}

bool clock_log_take(struct clock_log *log, struct clock_snapshot *snapshot)
{
	if (!log->last_ns) {
		*snapshot = log->before;
	} else if (!take_jump(log, snapshot)) {
		if (boottime_ns() < log->last_ns + CLOCK_LOG_PERIOD_NS)
			return false;
		*snapshot = clock_snapshot_now();
	}
	log->last_ns = snapshot->boottime_ns;
	return true;
}

uint64_t clock_log_convert(struct clock_log *log, uint64_t boottime_ns, enum time_base base)
{
	for (;;) {
		log->has_after = log->has_after || clock_log_take(log, &log->after);
		if (!log->has_after || log->after.boottime_ns > boottime_ns)
			break;
		log->before = log->after;
		log->has_after = false;
	}
	return clock_convert(boottime_ns, base, &log->before, log->has_after ? &log->after : NULL);
}
