/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the first of each distinct launch, and sends soctap all that its manifest needs. */
#ifndef INTERPOSER_SAVE_H
#define INTERPOSER_SAVE_H

#include "interposer/arguments.h"
#include "interposer/call.h"

/*
 * Returns false, having done nothing, if another thread is first. Otherwise it makes the call, sets
 * *@status to its result, and frees @arguments.
 */
bool launch_and_save(struct tally_table *table, struct tally *tally, const struct kernel *kernel,
		     struct described_arguments *arguments, const struct launch_call *call,
		     cl_int *status);
/* These go around every other launch's call. They wait while one is saved, so that it runs alone. */
void launch_begin(void);
void launch_end(void);
/* The program has made a user event, or with -1 has set one. */
void count_user_event(int change);
/* Sends the launches that could not be waited for, if they have ended since. */
void save_collect(void);

#endif
