/* SPDX-License-Identifier: GPL-2.0 */
/* What the vinstr and kinstr_prfcnt readers have in common: a file, a queue and a timer. */
#ifndef FAKE_KBASE_READER_H
#define FAKE_KBASE_READER_H

#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/mutex.h>
#include <linux/poll.h>
#include <linux/workqueue.h>

#include "hardware.h"

/**
 * struct reader - the part of a reader that does not depend on its kind
 * @tap: its share of the counters
 * @lock: held for every command, and so for the whole of a slow dump
 * @written: samples queued since it was made
 * @fetched: samples handed out; one is held while this differs from @returned
 * @returned: samples given back, whose slots are free again
 * @sample_ready: woken when @written rises
 * @period_ns: 0 unless samples are being taken periodically
 * @timer: queues @work every @period_ns
 * @work: calls @sample_periodically
 * @sample_periodically: takes one sample; called with @lock held
 */
struct reader {
	struct tap tap;
	struct mutex lock;
	u64 written;
	u64 fetched;
	u64 returned;
	wait_queue_head_t sample_ready;

	u32 period_ns;
	struct hrtimer timer;
	struct work_struct work;
	void (*sample_periodically)(struct reader *reader);
};

int reader_open(struct reader *reader, void (*sample_periodically)(struct reader *reader));
void reader_close(struct reader *reader);
/* Returns a descriptor whose file's private_data is @reader. */
int reader_install(struct reader *reader, const char *name, const struct file_operations *fops);
__poll_t reader_poll(struct file *file, poll_table *table);

/* These two need the reader's lock. */
void reader_set_period(struct reader *reader, u32 period_ns);
void reader_publish(struct reader *reader);

static inline unsigned int reader_queued(const struct reader *reader)
{
	return reader->written - reader->returned;
}

#endif
