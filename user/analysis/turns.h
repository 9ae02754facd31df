/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Says when a rule began or ceased to hold, between two windows in a row. Each check that changed has
 * its own crossing, and the rule turns at the one that decides it. Rules that rest on the same check
 * thus turn at the same moment.
 */
#ifndef ANALYSIS_TURNS_H
#define ANALYSIS_TURNS_H

#include "analysis/judge.h"
#include "analysis/sliced_window.h"

struct turns;

struct turns *turns_new(const struct description *description, struct judge *judge);
void turns_free(struct turns *turns);

/*
 * Moves on to the window @after, which the judge has just judged. Unless @is_counted, no check has a
 * value in it. @before is the window of the last call, or is empty. Both must last until the next.
 */
void turns_advance(struct turns *turns, const struct sliced_window *before,
		   const struct sliced_window *after, bool is_counted);
/* For a rule that holds only in @after: the time from which it does. */
uint64_t turns_start_ns(struct turns *turns, const struct rule *rule);
/* For a rule that holds only in @before: the time until which it does. */
uint64_t turns_end_ns(struct turns *turns, const struct rule *rule);

#endif
