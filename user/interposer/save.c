// SPDX-License-Identifier: GPL-2.0
/*
 * The buffers are read before the launch and after it, and the GPU is idle on both sides of it. So
 * neither its time nor its counts have any of our own work in them.
 *
 * But a launch may wait for something that the program does only after our call has returned. So we
 * do not wait while a user event is unset, and otherwise only so long, since a callback may need a
 * lock that our caller holds. The launch is then queued behind our reads, and is sent later, with no
 * counts and no results.
 */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "interposer/contents.h"
#include "interposer/driver.h"
#include "interposer/link.h"
#include "interposer/queues.h"
#include "interposer/save.h"
#include "interposer/timer.h"

#define PATIENCE_NS (10 * NS_PER_S)
/* Once waiting has been in vain so often in a row, it is likely to be so again. */
#define MAX_VAIN_WAITS 2
#define SHORT_PATIENCE_NS (20 * NS_PER_MS)
#define TURN_PATIENCE_NS (15 * NS_PER_S)
/* The copies in our memory may take this many times the limit for one buffer. */
#define BUFFERS_HELD 4

/* @read is the last of our reads, and @launch the launch; either may be NULL. */
struct save {
	struct save *next;
	struct tally *tally;
	struct saved_launch header;
	char *texts[SAVED_TEXTS];
	struct described_arguments *arguments;
	uint64_t held_bytes;
	cl_event read, launch;
};

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_saving;
static atomic_int launching, user_events, vain_waits;
static _Atomic(struct save *) postponed;
static _Atomic uint64_t held_bytes;

/* The thread that has the turn may be waiting for this one, which may be the driver's own. */
static bool take_turn(void)
{
	const struct timespec deadline = to_timespec(clock_ns(CLOCK_REALTIME) + TURN_PATIENCE_NS);

	return !pthread_mutex_timedlock(&turn, &deadline);
}

void launch_begin(void)
{
	bool has_turn;

	launching++;
	if (!is_saving)
		return;
	launching--;
	has_turn = take_turn();
	launching++;
	if (has_turn)
		pthread_mutex_unlock(&turn);
}

void launch_end(void)
{
	launching--;
}

/* Other threads may have passed launch_begin() just before we took the turn. */
static void await_other_calls(void)
{
	const uint64_t deadline_ns = clock_ns(CLOCK_MONOTONIC) + NS_PER_S;

	is_saving = true;
	while (launching && clock_ns(CLOCK_MONOTONIC) < deadline_ns)
		sched_yield();
}

void count_user_event(int change)
{
	user_events += change;
}

static void save_free(struct save *save)
{
	for (size_t i = 0; i < save->arguments->count; i++)
		free(save->arguments->list[i].data);
	for (size_t i = 0; i < SAVED_TEXTS; i++)
		free(save->texts[i]);
	if (save->read)
		cl.ReleaseEvent(save->read);
	if (save->launch)
		cl.ReleaseEvent(save->launch);
	held_bytes -= save->held_bytes;
	free(save->arguments);
	free(save);
}

static void take_texts(struct save *save, const struct kernel *kernel)
{
	save->texts[TEXT_KERNEL] = strdup(kernel->name);
	if (!save->header.obstacle) {
		save->texts[TEXT_SOURCE] = program_source(kernel->program.handle);
		save->texts[TEXT_OPTIONS] = program_options(kernel->program.handle,
							    save->arguments->function->device);
		save->texts[TEXT_FOLDER] = realpath(".", NULL);
	}
	for (size_t i = 0; i < SAVED_TEXTS; i++)
		save->header.text_bytes[i] = strlen(save->texts[i] ?: "");
}

/* Each read waits for the one before, so that the last stands for all even in an out-of-order queue. */
static struct wait_list after_reads(const struct save *save, const struct launch_call *call)
{
	return save->read ? (struct wait_list){ 1, &save->read } : call->waits;
}

static void read_inputs(struct save *save, const struct launch_call *call, uint64_t max_bytes)
{
	for (size_t i = 0; i < save->header.argument_count; i++) {
		struct described_argument *argument = &save->arguments->list[i];
		const uint64_t bytes = argument->saved.bytes;
		const bool fits = bytes <= max_bytes &&
				  (held_bytes + bytes) / BUFFERS_HELD <= max_bytes;
		cl_event read;

		if (argument->value || (argument->memory && fits))
			argument->data = malloc(bytes);
		if (argument->data && argument->value)
			memcpy(argument->data, argument->value, bytes);
		argument->saved.has_data = argument->data != NULL;
		if (!argument->data || argument->value)
			continue;
		held_bytes += bytes;
		save->held_bytes += bytes;
		read = contents_begin_read(argument, argument->data, call->queue,
					   after_reads(save, call));
		argument->saved.has_data = read != NULL;
		if (read && save->read)
			cl.ReleaseEvent(save->read);
		save->read = read ?: save->read;
	}
}

static bool await_earlier_work(const struct save *save, const struct launch_call *call,
			       bool on_all_queues)
{
	const struct wait_list waits = after_reads(save, call);
	const uint64_t deadline_ns = clock_ns(CLOCK_MONOTONIC) + (vain_waits < MAX_VAIN_WAITS ?
									  PATIENCE_NS :
									  SHORT_PATIENCE_NS);
	bool has_ended;

	/* With shared memory, the kernel itself may wait for the program. */
	if (user_events > 0 || save->header.obstacle == OBSTACLE_SHARED_MEMORY)
		return false;
	has_ended = await_queue(call->queue, waits.count, waits.events, deadline_ns) &&
		    (!on_all_queues || await_all_queues(deadline_ns));
	vain_waits = has_ended ? 0 : vain_waits + 1;
	return has_ended;
}

static bool has_completed(cl_event event)
{
	cl_int status;

	return QUERY(cl.GetEventInfo, status, event, CL_EVENT_COMMAND_EXECUTION_STATUS) &&
	       status == CL_COMPLETE;
}

/* Gives the socket once soctap is ready for the launch, or -1. */
static int send_launch(struct save *save)
{
	const bool was_read = !save->read || has_completed(save->read);
	const int socket = link_open(REQUEST_SAVE);
	bool is_sent = socket >= 0 && link_send(socket, &save->header, sizeof(save->header));

	for (size_t i = 0; is_sent && i < SAVED_TEXTS; i++)
		is_sent = link_send(socket, save->texts[i], save->header.text_bytes[i]);
	for (size_t i = 0; is_sent && i < save->header.argument_count; i++) {
		struct described_argument *argument = &save->arguments->list[i];
		struct saved_argument *saved = &argument->saved;

		saved->has_data = saved->has_data && (was_read || !argument->memory);
		saved->has_result = saved->has_data && argument->memory &&
				    !saved->parameter.read_only && !save->header.has_run;
		if (saved->has_data)
			contents_finish_read(argument, argument->data);
		is_sent = link_send(socket, saved, sizeof(*saved)) &&
			  link_send(socket, argument->data, saved->has_data ? saved->bytes : 0);
	}
	if (is_sent && link_await(socket))
		return socket;
	if (socket >= 0)
		close(socket);
	return -1;
}

static bool send_result(int socket, const struct save *save, struct described_argument *argument,
			cl_command_queue queue)
{
	cl_event read = contents_begin_read(argument, argument->data, queue,
					    (struct wait_list){ 1, &save->launch });
	const bool is_read = read && cl_extra.WaitForEvents(1, &read) == CL_SUCCESS;

	if (read)
		cl.ReleaseEvent(read);
	contents_finish_read(argument, argument->data);
	return is_read && link_send(socket, argument->data, argument->saved.bytes);
}

/* The launch has ended, or was refused. soctap has stopped the counters by the first reply. */
static void send_outcome(int socket, struct save *save, cl_command_queue queue)
{
	struct launch_outcome outcome = { .was_refused = !save->launch };
	bool is_sent;

	if (save->launch && event_duration(save->launch, &outcome.ns))
		save->tally->first_ns = outcome.ns + 1;
	if (socket < 0)
		return;
	is_sent = link_send(socket, &outcome, sizeof(outcome)) && link_await(socket) &&
		  save->launch;
	for (size_t i = 0; is_sent && i < save->header.argument_count; i++) {
		if (save->arguments->list[i].saved.has_result)
			is_sent = send_result(socket, save, &save->arguments->list[i], queue);
	}
	if (is_sent)
		link_await(socket);
	close(socket);
}

static cl_int launch(struct save *save, const struct launch_call *call, struct wait_list waits)
{
	cl_event event;
	cl_int status;

	/* It is counted first, since it may end the program. */
	save->tally->count++;
	status = call_forward(call, waits, &event);
	save->tally->count -= status != CL_SUCCESS;
	/* A launch that the driver refuses now may be taken later. */
	save->tally->is_claimed = status == CL_SUCCESS;
	if (status != CL_SUCCESS)
		return status;
	save->launch = event;
	if (call->event) {
		cl_extra.RetainEvent(event);
		*call->event = event;
	}
	return status;
}

/*
 * After a read and a pause, an H100 takes 4 us longer over the next launch, unless something has woken
 * it. But the Mali's counters would count that too.
 */
static cl_int launch_alone(struct save *save, const struct launch_call *call, bool is_counted)
{
	const int socket = send_launch(save);
	cl_mem scratch = is_counted ? NULL : queue_wake(call->queue);
	const cl_int status = launch(save, call, call->waits);

	if (save->launch)
		cl_extra.WaitForEvents(1, &save->launch);
	send_outcome(socket, save, call->queue);
	if (scratch)
		cl.ReleaseMemObject(scratch);
	save_free(save);
	return status;
}

static void postpone(struct save *save)
{
	save->next = postponed;
	while (!atomic_compare_exchange_weak(&postponed, &save->next, save))
		;
}

/* Even if the launch is refused, the reads still need their memory. */
static cl_int launch_behind_reads(struct save *save, const struct launch_call *call)
{
	const cl_int status = launch(save, call, after_reads(save, call));

	save->header.has_run = true;
	postpone(save);
	return status;
}

void save_collect(void)
{
	struct save *save = postponed ? atomic_exchange(&postponed, NULL) : NULL;

	for (struct save *next; save; save = next) {
		cl_event last = save->launch ?: save->read;

		next = save->next;
		if (last && !event_has_ended(last)) {
			postpone(save);
			continue;
		}
		if (save->launch)
			send_outcome(send_launch(save), save, NULL);
		save_free(save);
	}
}

bool launch_and_save(struct tally_table *table, struct tally *tally, const struct kernel *kernel,
		     struct described_arguments *arguments, const struct launch_call *call,
		     cl_int *status)
{
	struct save *save = calloc(1, sizeof(*save));
	const bool has_turn = save && take_turn();

	if (!has_turn || atomic_exchange(&tally->is_claimed, true)) {
		if (has_turn)
			pthread_mutex_unlock(&turn);
		free(save);
		return false;
	}
	await_other_calls();
	save_collect();
	tally->obstacle = arguments->obstacle;
	save->tally = tally;
	save->arguments = arguments;
	save->header = (struct saved_launch){
		.tally = (uint32_t)(tally - table->tallies),
		.obstacle = arguments->obstacle,
		.argument_count = arguments->obstacle ? 0 : (uint32_t)arguments->count,
		.facts = arguments->function->facts,
	};
	take_texts(save, kernel);
	read_inputs(save, call, table->max_buffer_bytes);
	*status = await_earlier_work(save, call, table->wants_counts) ?
			  launch_alone(save, call, table->wants_counts) :
			  launch_behind_reads(save, call);
	is_saving = false;
	pthread_mutex_unlock(&turn);
	return true;
}
