// SPDX-License-Identifier: GPL-2.0
#include <pthread.h>
#include <unistd.h>

#include "base/clock.h"
#include "interposer/driver.h"
#include "interposer/queues.h"

#define MAX_QUEUES 256
#define MAX_PROPERTY_WORDS 64
/* OpenCL 2.0's CL_QUEUE_ON_DEVICE. The host launches nothing on such a queue. */
#define QUEUE_ON_DEVICE (1 << 2)
#define POLL_US 50
#define WAKE_PATIENCE_NS (20 * NS_PER_MS)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct known_queue {
	cl_command_queue handle;
	unsigned int references;
} queues[MAX_QUEUES];
static size_t queue_count;

static cl_command_queue remember(cl_command_queue queue)
{
	pthread_mutex_lock(&lock);
	if (queue && queue_count < MAX_QUEUES)
		queues[queue_count++] = (struct known_queue){ queue, 1 };
	pthread_mutex_unlock(&lock);
	return queue;
}

/* If the driver refuses, the program gets the answer to what it asked for itself. */
cl_command_queue queue_create(queue_creator *next, cl_context context, cl_device_id device,
			      cl_bitfield flags, cl_int *status)
{
	return remember(next(context, device, flags | CL_QUEUE_PROFILING_ENABLE, status) ?:
				next(context, device, flags, status));
}

cl_command_queue queue_create_with(list_queue_creator *next, cl_context context,
				   cl_device_id device, const cl_bitfield *list, cl_int *status)
{
	cl_bitfield ours[MAX_PROPERTY_WORDS + 3] = { CL_QUEUE_PROPERTIES,
						     CL_QUEUE_PROFILING_ENABLE };
	size_t count = 2;

	for (const cl_bitfield *pair = list; pair && *pair; pair += 2) {
		if (count > MAX_PROPERTY_WORDS ||
		    (*pair == CL_QUEUE_PROPERTIES && pair[1] & QUEUE_ON_DEVICE))
			return next(context, device, list, status);
		if (*pair == CL_QUEUE_PROPERTIES) {
			ours[1] |= pair[1];
		} else {
			ours[count++] = pair[0];
			ours[count++] = pair[1];
		}
	}
	return remember(next(context, device, ours, status) ?: next(context, device, list, status));
}

static void add_reference(cl_command_queue queue, int change)
{
	pthread_mutex_lock(&lock);
	for (size_t i = 0; i < queue_count; i++) {
		if (queues[i].handle != queue)
			continue;
		queues[i].references += change;
		if (!queues[i].references)
			queues[i] = queues[--queue_count];
		break;
	}
	pthread_mutex_unlock(&lock);
}

void queue_retain(cl_command_queue queue)
{
	add_reference(queue, 1);
}

void queue_release(cl_command_queue queue)
{
	add_reference(queue, -1);
}

bool event_has_ended(cl_event event)
{
	cl_int status;

	return !QUERY(cl.GetEventInfo, status, event, CL_EVENT_COMMAND_EXECUTION_STATUS) ||
	       status <= CL_COMPLETE;
}

/* clWaitForEvents() would never return if the work waits for a user event that this thread sets. */
static bool await_event(cl_event event, uint64_t deadline_ns)
{
	while (!event_has_ended(event)) {
		if (clock_ns(CLOCK_MONOTONIC) > deadline_ns)
			return false;
		usleep(POLL_US);
	}
	return true;
}

/* No command depends on the marker, so it changes nothing even in an out-of-order queue. */
static cl_event add_marker(cl_command_queue queue, cl_uint count, const cl_event *waits)
{
	cl_event marker;

	if (cl_extra.EnqueueMarkerWithWaitList(queue, count, waits, &marker) != CL_SUCCESS)
		return NULL;
	cl_extra.Flush(queue);
	return marker;
}

static bool await_marker(cl_event marker, uint64_t deadline_ns)
{
	const bool has_ended = marker && await_event(marker, deadline_ns);

	if (marker)
		cl.ReleaseEvent(marker);
	return has_ended;
}

bool await_queue(cl_command_queue queue, cl_uint count, const cl_event *waits, uint64_t deadline_ns)
{
	return await_marker(add_marker(queue, count, waits), deadline_ns);
}

bool await_all_queues(uint64_t deadline_ns)
{
	cl_event markers[MAX_QUEUES];
	bool have_ended = true;
	size_t count;

	pthread_mutex_lock(&lock);
	for (count = 0; count < queue_count; count++)
		markers[count] = add_marker(queues[count].handle, 0, NULL);
	pthread_mutex_unlock(&lock);
	for (size_t i = 0; i < count; i++)
		have_ended &= await_marker(markers[i], deadline_ns);
	return have_ended;
}

cl_mem queue_wake(cl_command_queue queue)
{
	static const cl_uint zero;
	cl_event filled = NULL;
	cl_context context;
	cl_mem scratch = NULL;

	if (QUERY(cl_extra.GetCommandQueueInfo, context, queue, CL_QUEUE_CONTEXT))
		scratch = cl.CreateBuffer(context, CL_MEM_READ_WRITE, sizeof(zero), NULL, NULL);
	if (!scratch)
		return NULL;
	cl.EnqueueFillBuffer(queue, scratch, &zero, sizeof(zero), 0, sizeof(zero), 0, NULL,
			     &filled);
	cl_extra.Flush(queue);
	await_marker(filled, clock_ns(CLOCK_MONOTONIC) + WAKE_PATIENCE_NS);
	return scratch;
}
