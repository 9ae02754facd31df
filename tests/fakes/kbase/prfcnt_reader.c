// SPDX-License-Identifier: GPL-2.0
/* The file of a kinstr_prfcnt reader: its commands and its queue. */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "prfcnt.h"
#include "release.h"

static struct prfcnt_reader *to_prfcnt(struct reader *reader)
{
	return container_of(reader, struct prfcnt_reader, reader);
}

static int take_sample(struct prfcnt_reader *prfcnt, u64 user_data)
{
	unsigned int usable_slots = PRFCNT_SLOTS - prfcnt_keeps_slot_for_stop();
	struct dump dump;
	int err;

	if (reader_queued(&prfcnt->reader) >= usable_slots)
		return -EBUSY;
	err = tap_dump(&prfcnt->reader.tap, &dump);
	prfcnt_queue_sample(prfcnt, err ? NULL : &dump, user_data);
	return 0;
}

static void sample_periodically(struct reader *reader)
{
	struct prfcnt_reader *prfcnt = to_prfcnt(reader);

	if (take_sample(prfcnt, prfcnt->user_data))
		prfcnt->flags |= PRFCNT_FLAG_OVERFLOW;
}

static int start(struct prfcnt_reader *prfcnt, u64 user_data)
{
	int err;

	if (prfcnt->started)
		return 0;
	if (prfcnt_keeps_slot_for_stop() && reader_queued(&prfcnt->reader) == PRFCNT_SLOTS)
		return -EBUSY;
	err = tap_start(&prfcnt->reader.tap);
	if (err)
		return err;
	prfcnt->started = true;
	prfcnt->user_data = user_data;
	prfcnt->flags = 0;
	reader_set_period(&prfcnt->reader, prfcnt->requested_period_ns);
	return 0;
}

static int stop(struct prfcnt_reader *prfcnt, u64 user_data)
{
	struct dump dump;
	int err;

	if (!prfcnt->started)
		return -EINVAL;
	prfcnt->started = false;
	reader_set_period(&prfcnt->reader, 0);
	err = tap_stop(&prfcnt->reader.tap, &dump);
	/* A release that keeps no slot for this sample loses its counts without a word. */
	if (reader_queued(&prfcnt->reader) < PRFCNT_SLOTS)
		prfcnt_queue_sample(prfcnt, err ? NULL : &dump, user_data);
	return 0;
}

/* A held sample stays held; giving it back then frees the discarded ones too. */
static void discard(struct reader *reader)
{
	if (reader->returned == reader->fetched)
		reader->returned = reader->written;
	reader->fetched = reader->written;
}

static int run_command(struct prfcnt_reader *prfcnt, const void __user *argument)
{
	struct prfcnt_command command;

	if (copy_from_user(&command, argument, sizeof(command)))
		return -EFAULT;
	switch (command.code) {
	case PRFCNT_START:
		return start(prfcnt, command.user_data);
	case PRFCNT_STOP:
		return stop(prfcnt, command.user_data);
	case PRFCNT_SAMPLE_SYNC:
		if (!prfcnt->started || prfcnt->requested_period_ns)
			return -EINVAL;
		return take_sample(prfcnt, command.user_data);
	case PRFCNT_DISCARD:
		discard(&prfcnt->reader);
		return 0;
	default:
		return -EINVAL;
	}
}

static int get_sample(struct prfcnt_reader *prfcnt, void __user *argument)
{
	struct reader *reader = &prfcnt->reader;
	struct prfcnt_access access = {};
	int err = 0;

	if (!reader_queued(reader)) {
		err = -EINVAL;
	} else if (reader->fetched != reader->returned) {
		err = -EBUSY;
	} else {
		access.sequence = reader->fetched++;
		access.offset = prfcnt_present_list(prfcnt, access.sequence);
	}
	/* As in kbase, the sample is held even if the caller never learns which it is. */
	return copy_to_user(argument, &access, sizeof(access)) ? -EFAULT : err;
}

static int put_sample(struct prfcnt_reader *prfcnt, const void __user *argument)
{
	struct reader *reader = &prfcnt->reader;
	struct prfcnt_access access;

	if (copy_from_user(&access, argument, sizeof(access)))
		return -EFAULT;
	if (reader->fetched == reader->returned || access.sequence != reader->returned ||
	    access.offset != prfcnt_list_offset(prfcnt, access.sequence))
		return -EINVAL;
	reader->returned = reader->fetched;
	return 0;
}

static long prfcnt_ioctl(struct file *file, unsigned int command, unsigned long address)
{
	struct prfcnt_reader *prfcnt = to_prfcnt(file->private_data);
	void __user *argument = (void __user *)address;
	int err = -EINVAL;

	mutex_lock(&prfcnt->reader.lock);
	switch (_IOC_NR(command)) {
	case PRFCNT_COMMAND:
		err = run_command(prfcnt, argument);
		break;
	case PRFCNT_GET_SAMPLE:
		err = get_sample(prfcnt, argument);
		break;
	case PRFCNT_PUT_SAMPLE:
		err = put_sample(prfcnt, argument);
		break;
	}
	mutex_unlock(&prfcnt->reader.lock);
	return err;
}

static int prfcnt_mmap(struct file *file, struct vm_area_struct *vma)
{
	return remap_vmalloc_range(vma, to_prfcnt(file->private_data)->mapping, 0);
}

void prfcnt_free(struct prfcnt_reader *prfcnt)
{
	vfree(prfcnt->mapping);
	kfree(prfcnt);
}

static int prfcnt_release(struct inode *inode, struct file *file)
{
	reader_close(file->private_data);
	prfcnt_free(to_prfcnt(file->private_data));
	return 0;
}

static const struct file_operations prfcnt_fops = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = prfcnt_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = prfcnt_mmap,
	.poll = reader_poll,
	.release = prfcnt_release,
};

int prfcnt_install(struct prfcnt_reader *prfcnt)
{
	int result = reader_open(&prfcnt->reader, sample_periodically);

	if (result)
		return result;
	result = reader_install(&prfcnt->reader, PRFCNT_NAME, &prfcnt_fops);
	if (result < 0)
		reader_close(&prfcnt->reader);
	return result;
}
