/* SPDX-License-Identifier: GPL-2.0 */
/* Copies what a buffer or an image holds, on the program's own queue and without waiting. */
#ifndef INTERPOSER_CONTENTS_H
#define INTERPOSER_CONTENTS_H

#include "interposer/arguments.h"
#include "interposer/call.h"

/*
 * Begins to copy @argument's contents to @to, once @waits have ended. Gives the event of that, or
 * NULL if the driver refuses.
 */
cl_event contents_begin_read(const struct described_argument *argument, void *to,
			     cl_command_queue queue, struct wait_list waits);
/* Once that has ended, this puts the bytes in a manifest's order. */
void contents_finish_read(const struct described_argument *argument, void *data);

#endif
