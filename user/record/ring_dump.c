// SPDX-License-Identifier: GPL-2.0
#include "base/error.h"
#include "base/text.h"
#include "record/latest.h"
#include "record/ring_dump.h"
#include "sampler/thread/mark_loss.h"
#include "source/host.h"

/*
 * The copying of one ring after another.
 *
 * @has_begun: the present ring has given an item. What was overwritten before that is not lost, but
 *             merely older than the dump.
 * @start_ns:  the time of the oldest record
 * @has_slept: the device was suspended between the oldest record and the newest
 */
struct ring_copy {
	struct writer *writer;
	bool has_begun, has_slept;
	uint64_t start_ns, first_suspend_ns;
};

static uint64_t take_lost(struct ring_copy *copy, struct ring_reader *ring)
{
	const uint64_t lost = copy->has_begun ? ring->lost : 0;

	ring->lost = 0;
	copy->has_begun = true;
	return lost;
}

static int copy_records(void *context, struct ring_reader *ring, const void *records, size_t count)
{
	struct ring_copy *copy = context;

	for (size_t i = 0; i < count; i++) {
		const struct soctap_record *from = ring_record_at(records, ring->record_size, i);
		struct record record;

		if (!copy->has_begun) {
			copy->start_ns = MIN(copy->start_ns, from->time_ns);
			copy->first_suspend_ns = from->gap_ns[GAP_SUSPEND];
		}
		copy->has_slept |= from->gap_ns[GAP_SUSPEND] != copy->first_suspend_ns;
		record = record_from_ring(from, take_lost(copy, ring));
		if (writer_add(copy->writer, ring->index, &record))
			return -1;
	}
	return 0;
}

static int copy_marks(void *context, struct ring_reader *ring, const void *items, size_t count)
{
	const struct soctap_mark *marks = items;
	struct ring_copy *copy = context;

	for (size_t i = 0; i < count; i++) {
		struct mark mark;

		if (mark_tells_loss(&marks[i], copy->start_ns, &ring->lost))
			continue;
		mark = mark_from_ring(&marks[i], take_lost(copy, ring));
		if (mark.time_ns >= copy->start_ns && writer_add_mark(copy->writer, &mark))
			return -1;
	}
	return 0;
}

static int copy_ring(struct module *module, struct ring_reader ring, batch_handler *handle,
		     struct ring_copy *copy)
{
	const uint64_t end = ring.head;

	copy->has_begun = false;
	while (ring.position < end) {
		ring.limit = (uint32_t)MIN(end - ring.position, UINT32_MAX);
		if (module_pull(module, &(struct ring_reader *){ &ring }, 1, handle, copy) < 0)
			return -1;
	}
	return 0;
}

/* It copies each ring as far as the status had it, so that they all end together. */
static int copy_rings(struct ring_dump *dump, struct writer *writer)
{
	const struct module_status *status = &dump->status;
	const struct ring_reader marks = { SOCTAP_MARKS_RING, sizeof(struct soctap_mark),
					   .head = status->marks_head };
	struct ring_copy copy = { writer, .start_ns = UINT64_MAX };

	for (uint32_t i = 0; i < status->description.nr_sources; i++) {
		const struct ring_reader ring = {
			i, record_size_of(&status->description.sources[i]),
			.position = status->heads[i] - MIN(status->heads[i], status->ring_slots[i]),
			.head = status->heads[i]
		};

		if (copy_ring(&dump->module, ring, copy_records, &copy))
			return -1;
	}
	if (copy_ring(&dump->module, marks, copy_marks, &copy))
		return -1;
	/* How the clocks stand now says nothing of how they stood before a suspend. */
	return copy.has_slept ? 0 : writer_add_clocks(writer);
}

static bool has_sample(const struct module_status *status)
{
	for (size_t i = 0; i < status->description.nr_sources; i++) {
		if (status->heads[i] > 1)
			return true;
	}
	return false;
}

int ring_dump_write(struct ring_dump *dump, struct output *output)
{
	struct description *description = &dump->status.description;
	struct writer *writer;
	bool failed;

	if (!has_sample(&dump->status))
		return fail("the session has no sample yet; try again in a second");
	host_describe(description);
	text_copy(description->origin, sizeof(description->origin), "soctap record");
	writer = output_begin_capture(output, description);
	failed = !writer || copy_rings(dump, writer) || writer_finish(writer) ||
		 output_commit(output);
	dump->bytes = failed ? 0 : writer_bytes(writer);
	writer_free(writer);
	return failed ? -1 : 0;
}

/* With no background session it is the module's default, which is never that of a `cat summary`. */
static uint32_t choose_session(struct module *module, const struct module_sessions *sessions)
{
	struct module_status status = { 0 };

	for (size_t i = 0; i < sessions->count; i++) {
		if (!sessions->list[i].owner_pid)
			return sessions->list[i].session;
	}
	if (!sessions->count || module_status(module, &status))
		return 0;
	description_free(&status.description);
	return status.session;
}

int ring_dump_open(struct ring_dump *dump)
{
	struct module_sessions sessions = { 0 };
	uint32_t chosen;
	int err;

	*dump = (struct ring_dump){ 0 };
	err = module_open(&dump->module) ?: module_list(&dump->module, &sessions);
	chosen = choose_session(&dump->module, &sessions);
	module_sessions_free(&sessions);
	if (err || !chosen)
		return err;
	if (module_hold(&dump->module, chosen) || latest_status(&dump->module, &dump->status))
		return -1;
	return 1;
}

void ring_dump_close(struct ring_dump *dump)
{
	description_free(&dump->status.description);
	module_close(&dump->module);
}
