// SPDX-License-Identifier: GPL-2.0
#include <strings.h>

#include "base/clock.h"
#include "base/error.h"

/* Three readings of a clock take far less, unless the thread is interrupted. */
#define MAX_UNCERTAINTY_NS (20 * NS_PER_US)
#define MAX_TRIES 4

/* A reading of some clock, which was taken between two readings of BOOTTIME. */
struct clock_pair {
	uint64_t before_ns, time_ns, after_ns;
};

static uint64_t uncertainty_ns(const struct clock_pair *pair)
{
	return pair->after_ns - pair->before_ns;
}

static struct clock_pair pair_with_boottime(clockid_t clock)
{
	struct clock_pair best = { .after_ns = UINT64_MAX }, next;

	for (int i = 0; i < MAX_TRIES && uncertainty_ns(&best) > MAX_UNCERTAINTY_NS; i++) {
		next.before_ns = boottime_ns();
		next.time_ns = clock_ns(clock);
		next.after_ns = boottime_ns();
		if (uncertainty_ns(&next) < uncertainty_ns(&best))
			best = next;
	}
	return best;
}

uint64_t clock_offset_ns(clockid_t clock)
{
	const struct clock_pair pair = pair_with_boottime(clock);

	return pair.time_ns - pair.before_ns;
}

static uint64_t least_asleep_ns(const struct clock_pair *monotonic)
{
	return monotonic->before_ns - MIN(monotonic->before_ns, monotonic->time_ns);
}

uint64_t time_asleep_ns(void)
{
	const struct clock_pair monotonic = pair_with_boottime(CLOCK_MONOTONIC);

	return least_asleep_ns(&monotonic);
}

/*
 * Each pair of readings gives a lower and an upper bound on the time asleep, and a preemption only
 * widens them. So there was a suspend for certain if the lower bound is now above the earlier upper
 * bound.
 */
bool has_suspended(struct suspend_watch *watch)
{
	const struct clock_pair monotonic = pair_with_boottime(CLOCK_MONOTONIC);
	const uint64_t least_ns = least_asleep_ns(&monotonic);
	const uint64_t most_ns = least_ns + uncertainty_ns(&monotonic);
	const bool slept = watch->has_begun && least_ns > watch->most_asleep_ns + MIN_SUSPEND_NS;

	watch->asleep_ns = MAX(watch->asleep_ns, least_ns);
	if (!watch->has_begun || least_ns > watch->most_asleep_ns ||
	    most_ns < watch->most_asleep_ns)
		watch->most_asleep_ns = most_ns;
	watch->has_begun = true;
	return slept;
}

static const char *const base_names[] = {
	[TIME_BASE_RELATIVE] = "relative",
	[TIME_BASE_BOOTTIME] = "boottime",
	[TIME_BASE_MONOTONIC] = "monotonic",
	[TIME_BASE_UNIX] = "unix",
};

const char *time_base_name(enum time_base base)
{
	return base_names[base];
}

int parse_time_base(const char *text, enum time_base *base)
{
	for (size_t i = 0; i < ARRAY_SIZE(base_names); i++) {
		if (!strcasecmp(text, base_names[i])) {
			*base = (enum time_base)i;
			return 0;
		}
	}
	return fail_usage("--time takes relative, boottime, monotonic or unix, not '%s'", text);
}
