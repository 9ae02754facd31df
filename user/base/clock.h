/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the system's clocks, relates them to each other, and detects suspends. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <time.h>

#include "base/macros.h"

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

/* Every record's time is on this clock, which keeps running during a suspend. */
static inline uint64_t boottime_ns(void)
{
	return clock_ns(CLOCK_BOOTTIME);
}

/* Returns what to add to a BOOTTIME, modulo 2^64, to get the same moment on @clock. */
uint64_t clock_offset_ns(clockid_t clock);

/*
 * Returns how long the system has been suspended since boot, which is BOOTTIME less MONOTONIC. A
 * preemption between the two readings can make the result too low, but never too high.
 */
uint64_t time_asleep_ns(void);

/* Suspend and resume take longer than this on any device. */
#define MIN_SUSPEND_NS (10 * NS_PER_MS)

/* It starts zeroed. The time asleep at the last call lay between @asleep_ns and @most_asleep_ns. */
struct suspend_watch {
	uint64_t asleep_ns, most_asleep_ns;
	bool has_begun;
};

/* Returns whether the system has slept since the last call. Preemption cannot fool it. */
bool has_suspended(struct suspend_watch *watch);

static inline struct timespec to_timespec(uint64_t ns)
{
	return (struct timespec){ .tv_sec = (time_t)(ns / NS_PER_S),
				  .tv_nsec = (long)(ns % NS_PER_S) };
}

/* What the times of a report count from. */
enum time_base {
	TIME_BASE_RELATIVE,
	TIME_BASE_BOOTTIME,
	TIME_BASE_MONOTONIC,
	TIME_BASE_UNIX
};

/* Parses the value of --time. */
int parse_time_base(const char *text, enum time_base *base);
const char *time_base_name(enum time_base base);

#endif
