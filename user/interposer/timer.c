// SPDX-License-Identifier: GPL-2.0
/*
 * On an H100 an event costs about 7 us, which is more than a short launch. So such a launch is timed
 * ever less often as it becomes known, and at random, because a fixed stride could fall in step with
 * the program's own loop.
 */
#include <pthread.h>

#include "interposer/driver.h"
#include "interposer/hash.h"
#include "interposer/queues.h"
#include "interposer/timer.h"

/* A process's first launches are all timed, so a short program's totals are exact. */
#define ALL_TIMED 32
/* After that, a distinct launch is timed about this often each time that its count grows e-fold. */
#define TIMED_WHILE_NEW 2
/* It is also timed at least once in this much of its own time, and once in so many launches. */
#define MAX_UNTIMED_NS (4 * NS_PER_MS)
#define MAX_GAP 1024
#define MAX_PENDING 4096

/*
 * The launches that were timed and have not been seen to end, oldest first. Only the thread that has
 * the collector's lock takes any out. It holds that over calls to the driver, which may be calling us
 * back in another thread, so nobody waits for that lock.
 */
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t collector_lock = PTHREAD_MUTEX_INITIALIZER;
static struct pending {
	struct tally *tally;
	cl_event event;
	uint32_t weight;
} pending[MAX_PENDING];
static size_t oldest;
static atomic_size_t pending_count;

static uint64_t next_random(void)
{
	static __thread uint64_t draws;

	return hash_handle(draws++, &draws);
}

static uint64_t mean_gap(const struct tally *tally)
{
	static atomic_uint launches;
	const uint64_t known = tally->weight;
	const uint64_t mean_ns = known ? tally->weighted_ns / known : tally->first_ns;
	const uint64_t by_count = MIN(tally->count / TIMED_WHILE_NEW, MAX_GAP + 0U);

	if (launches < ALL_TIMED) {
		launches++;
		return 1;
	}
	return MAX(MIN(by_count, MAX_UNTIMED_NS / (mean_ns + 1)), 1U);
}

uint32_t timer_choose(struct tally *tally)
{
	const uint32_t gap = 1 + next_random() % (2 * mean_gap(tally) - 1);

	tally->next_timed = tally->count + gap;
	return MAX(atomic_exchange(&tally->gap, gap), 1U);
}

bool event_duration(cl_event event, uint64_t *ns)
{
	cl_ulong start, end;

	if (!QUERY(cl.GetEventProfilingInfo, start, event, CL_PROFILING_COMMAND_START) ||
	    !QUERY(cl.GetEventProfilingInfo, end, event, CL_PROFILING_COMMAND_END) || end < start)
		return false;
	*ns = end - start;
	return true;
}

/* A sample replaces an older one as often as its share of all the weight calls for. */
static void add_time(struct tally *tally, uint64_t ns, uint32_t weight)
{
	const uint64_t before = tally->timed++, all = tally->weight += weight;
	const uint64_t place = before < TIME_SAMPLES ? before : next_random() % all / weight;

	tally->weighted_ns += ns * weight;
	if (place < TIME_SAMPLES)
		tally->samples[place] = ns;
	if (!before || ns < tally->min_ns)
		tally->min_ns = ns;
	if (ns > tally->max_ns)
		tally->max_ns = ns;
}

static bool settle(const struct pending *launch)
{
	uint64_t ns;

	if (!event_has_ended(launch->event))
		return false;
	if (event_duration(launch->event, &ns))
		add_time(launch->tally, ns, launch->weight);
	cl.ReleaseEvent(launch->event);
	return true;
}

static void append(struct pending launch)
{
	bool has_room;

	pthread_mutex_lock(&list_lock);
	has_room = pending_count < MAX_PENDING;
	if (has_room) {
		pending[(oldest + pending_count) % MAX_PENDING] = launch;
		pending_count++;
	}
	pthread_mutex_unlock(&list_lock);
	if (!has_room)
		cl.ReleaseEvent(launch.event);
}

/* With @looks_at_all, one that has not ended goes to the back, so a slow queue hides no other. */
static void collect(bool looks_at_all)
{
	if (!pending_count || pthread_mutex_trylock(&collector_lock))
		return;
	for (size_t left = pending_count; left; left--) {
		const struct pending launch = pending[oldest];
		const bool has_ended = settle(&launch);

		if (!has_ended && !looks_at_all)
			break;
		pthread_mutex_lock(&list_lock);
		oldest = (oldest + 1) % MAX_PENDING;
		pending_count--;
		pthread_mutex_unlock(&list_lock);
		if (!has_ended)
			append(launch);
	}
	pthread_mutex_unlock(&collector_lock);
}

void timer_add(struct tally *tally, cl_event event, uint32_t weight)
{
	collect(false);
	append((struct pending){ tally, event, weight });
}

void timer_collect(void)
{
	collect(true);
}
