/* SPDX-License-Identifier: GPL-2.0 */
/* Times launches by their events, without ever waiting for one. */
#ifndef INTERPOSER_TIMER_H
#define INTERPOSER_TIMER_H

#include "interposer/protocol.h"
#include "opencl/api.h"

/* The tally's count has reached next_timed. This moves that on, and gives this launch's weight. */
uint32_t timer_choose(struct tally *tally);
/* Takes over one reference to @event. */
void timer_add(struct tally *tally, cl_event event, uint32_t weight);
/* Adds the launches that have ended to their tallies. */
void timer_collect(void);

/* Returns false if the launch failed, or its queue does not profile. */
bool event_duration(cl_event event, uint64_t *ns);

#endif
