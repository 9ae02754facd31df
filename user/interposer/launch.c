// SPDX-License-Identifier: GPL-2.0
/*
 * What makes a launch distinct is what its handles stand for, and finding that out takes several
 * calls to the driver. So a launch is first looked up by the handles themselves.
 */
#include <stdlib.h>

#include "interposer/driver.h"
#include "interposer/hash.h"
#include "interposer/launch.h"
#include "interposer/link.h"
#include "interposer/save.h"
#include "interposer/tally.h"
#include "interposer/timer.h"

#define RECENT_LAUNCHES 8192
/* An entry is a hash whose low bits are replaced by the number of a tally, so it is read at once. */
#define TALLY_MASK UINT64_C(0x1fff)

_Static_assert(MAX_TALLIES <= TALLY_MASK + 1 && RECENT_LAUNCHES == TALLY_MASK + 1,
	       "the low bits of a hash are its place, and hold any tally's number");

static _Atomic uint64_t recent[RECENT_LAUNCHES];
static _Atomic uint64_t objects_released;

void forget_handles(void)
{
	objects_released++;
}

static struct runner_launch range_of(const struct launch_call *call)
{
	struct runner_launch range = { .dimensions = call->dimensions };

	for (size_t i = 0; i < call->dimensions; i++) {
		range.global[i] = call->global[i];
		range.offset[i] = call->offset ? call->offset[i] : 0;
		range.local[i] = call->local ? call->local[i] : 0;
	}
	return range;
}

/* The parts are hashed side by side, which is quicker than one after another. */
static uint64_t hash_range(const struct launch_call *call)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < call->dimensions; i++) {
		hash += hash_word(hash_seed(4 * i + 1), call->global[i]);
		if (call->local)
			hash += hash_word(hash_seed(4 * i + 2), call->local[i]);
		if (call->offset && call->offset[i])
			hash += hash_word(hash_seed(4 * i + 3), call->offset[i]);
	}
	return hash;
}

/* Of the kernel, its sizes and its arguments as they were set. */
static uint64_t hash_call(const struct kernel *kernel, const struct launch_call *call)
{
	return hash_word(kernel->identity, kernel->hash) + hash_range(call);
}

/* Whether a launch with just these arguments has come often of late. Threads may lose a count here. */
static bool is_repeated(const struct kernel *kernel, const struct launch_call *call)
{
	static atomic_uint_least64_t seen[RECENT_LAUNCHES];
	const uint64_t hash = hash_call(kernel, call);
	const uint64_t entry = seen[hash & TALLY_MASK];
	const uint64_t times = (entry ^ hash) & ~TALLY_MASK ? 1 : (entry & TALLY_MASK) + 1;

	seen[hash & TALLY_MASK] = (hash & ~TALLY_MASK) | MIN(times, REPEATS_PAST_LIMIT + 0U);
	return times >= REPEATS_PAST_LIMIT;
}

/* *@arguments may come back NULL. */
static struct tally *find_tally(struct tally_table *table, struct tally *rest,
				struct kernel *kernel, cl_device_id device,
				const struct launch_call *call,
				struct described_arguments **arguments)
{
	const struct runner_launch range = range_of(call);
	const struct function *function = kernel->function;
	const bool repeats = is_repeated(kernel, call);

	if (!function || function->device != device)
		function = function_find(&kernel->program, kernel->name, device);
	if (!function && tally_has_room(table, rest, repeats))
		function = function_describe(&kernel->program, call->kernel, kernel->name, device);
	kernel->function = function;
	*arguments = function ? arguments_describe(kernel, function) : NULL;
	if (!*arguments)
		return rest;
	return tally_of_launch(table, rest, repeats,
			       hash_word((*arguments)->hash, hash_range(call)), kernel, &range);
}

static cl_int launch_and_time(const struct launch_call *call, struct tally *tally)
{
	const uint32_t weight = tally->count >= tally->next_timed ? timer_choose(tally) : 0;
	cl_event own, *event = call->event ?: weight ? &own : NULL;
	cl_int status;

	launch_begin();
	status = call_forward(call, call->waits, event);
	launch_end();
	if (status != CL_SUCCESS)
		return status;
	tally->count++;
	if (weight && call->event)
		cl_extra.RetainEvent(*event);
	if (weight)
		timer_add(tally, *event, weight);
	return status;
}

static cl_int launch_unknown(struct tally_table *table, struct kernel *kernel,
			     const struct launch_call *call, uint64_t hash)
{
	struct described_arguments *arguments = NULL;
	struct tally *rest, *tally;
	cl_device_id device;
	cl_int status;

	if (!QUERY(cl_extra.GetCommandQueueInfo, device, call->queue, CL_QUEUE_DEVICE))
		return call_forward(call, call->waits, call->event);
	rest = tally_of_rest(table, kernel, device);
	tally = find_tally(table, rest, kernel, device, call, &arguments);
	if (tally != rest && !tally->is_claimed &&
	    launch_and_save(table, tally, kernel, arguments, call, &status)) {
		rest->distinct += status == CL_SUCCESS;
		table->distinct += status == CL_SUCCESS;
		return status;
	}
	free(arguments);
	if (tally == rest ? !tally_has_room(table, rest, true) : tally->is_claimed)
		recent[hash & TALLY_MASK] = (hash & ~TALLY_MASK) |
					    (uint64_t)(tally - table->tallies);
	return launch_and_time(call, tally);
}

static cl_int watch(const struct launch_call *call)
{
	struct tally_table *table = link_table();
	const bool is_sound = call->dimensions && call->dimensions <= 3 && call->global &&
			      call->global[0] && call->global[call->dimensions / 2] &&
			      call->global[call->dimensions - 1];
	struct kernel *kernel = table && is_sound && driver_bind() ?
					kernel_identify(call->kernel, call->queue) :
					NULL;
	uint64_t hash, entry;

	if (!kernel)
		return call_forward(call, call->waits, call->event);
	hash = hash_call(kernel, call) + hash_handle(hash_seed(objects_released), call->queue);
	entry = recent[hash & TALLY_MASK];
	if ((entry ^ hash) & ~TALLY_MASK)
		return launch_unknown(table, kernel, call, hash);
	return launch_and_time(call, &table->tallies[entry & TALLY_MASK]);
}

cl_int watch_range(range_launcher *next, cl_command_queue queue, cl_kernel kernel,
		   cl_uint dimensions, const size_t *offset, const size_t *global,
		   const size_t *local, cl_uint count, const cl_event *waits, cl_event *event)
{
	const struct wait_list list = { count, waits };

	return watch(&(struct launch_call){ next, NULL, queue, kernel, dimensions, offset, global,
					    local, list, event, .is_task = false });
}

cl_int watch_task(task_launcher *next, cl_command_queue queue, cl_kernel kernel, cl_uint count,
		  const cl_event *waits, cl_event *event)
{
	static const size_t one = 1;
	const struct wait_list list = { count, waits };

	return watch(&(struct launch_call){ NULL, next, queue, kernel, 1, NULL, &one, &one, list,
					    event, .is_task = true });
}
