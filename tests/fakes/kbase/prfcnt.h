/* SPDX-License-Identifier: GPL-2.0 */
/* The newer reader, kinstr_prfcnt: each sample is a list of items that point at 64-bit counts. */
#ifndef FAKE_KBASE_PRFCNT_H
#define FAKE_KBASE_PRFCNT_H

#include "abi.h"
#include "reader.h"

/**
 * struct prfcnt_reader - one kinstr_prfcnt reader
 * @reader: its queue and its counters
 * @started: between START and STOP
 * @requested_period_ns: 0 in manual mode
 * @user_data: what START gave, for periodic samples
 * @flags: for the next sample
 * @item_size: the bytes from one item of a list to the next
 * @block_count: the block instances in each sample
 * @mapping: PRFCNT_SLOTS slots, each a list and then its values; then room for one more list
 * @unterminated: the slots whose list is to be handed out without its terminator
 */
struct prfcnt_reader {
	struct reader reader;
	bool started;
	u32 requested_period_ns;
	u64 user_data;
	u32 flags;

	size_t item_size;
	unsigned int block_count;
	void *mapping;
	DECLARE_BITMAP(unterminated, PRFCNT_SLOTS);
};

/* Returns a descriptor that owns @prfcnt, or an error; then the caller still owns it. */
int prfcnt_install(struct prfcnt_reader *prfcnt);
void prfcnt_free(struct prfcnt_reader *prfcnt);

int prfcnt_allocate_mapping(struct prfcnt_reader *prfcnt);
size_t prfcnt_mapping_size(const struct prfcnt_reader *prfcnt);
/* Fills the next slot and queues it. @dump is NULL if the dump failed. */
void prfcnt_queue_sample(struct prfcnt_reader *prfcnt, const struct dump *dump, u64 user_data);
/* Makes a queued sample's list ready for the user, and returns its offset in the mapping. */
u64 prfcnt_present_list(struct prfcnt_reader *prfcnt, u64 sequence);
u64 prfcnt_list_offset(const struct prfcnt_reader *prfcnt, u64 sequence);

#endif
