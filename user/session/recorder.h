/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SESSION_RECORDER_H
#define SESSION_RECORDER_H

#include "session/plan.h"

/* @duration_ns is 0 and @command NULL if not given; a signal ends it in any case. */
struct recording_request {
	struct sampling_request sampling;
	const char *output;
	uint64_t duration_ns;
	char *const *command;
};

/* Returns the command's exit status, which is 0 if there is none; or fails. */
int record(const struct recording_request *request);

#endif
