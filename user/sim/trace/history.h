/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the groups of a launch have written to the buffers through which they steer each other, such
 * as a hash table or the marks of visited nodes. Groups write to it in the order of their numbers.
 * Any group can then be traced, and sees only what those before it wrote.
 */
#ifndef SIM_TRACE_HISTORY_H
#define SIM_TRACE_HISTORY_H

#include "sim/ir.h"

struct history;

/* Returns NULL if the kernel has no such buffer. */
struct history *history_new(const struct kernel *kernel, uint64_t group_count);
bool history_covers(const struct history *history, uint64_t address);
/* The next two take the address of an aligned word that the history covers. */
void history_write(struct history *history, uint64_t address, uint64_t group, uint32_t word);
/* Returns false if no group before @group has written the word. */
bool history_read(const struct history *history, uint64_t address, uint64_t group, uint32_t *word);

/* Counts a compare-and-exchange that has won, and the instructions that the groups have run. */
void history_count_exchange(struct history *history, uint64_t address);
void history_count_work(struct history *history, double work);
/* Returns the part of those exchanges that were at @address, leaving out the asker's own. */
double history_share_of_exchanges(const struct history *history, uint64_t address);
double history_work_per_exchange(const struct history *history);

#endif
