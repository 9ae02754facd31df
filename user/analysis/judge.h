/* SPDX-License-Identifier: GPL-2.0 */
/* Applies the checks and the rules to one window. */
#ifndef ANALYSIS_JUDGE_H
#define ANALYSIS_JUDGE_H

#include "analysis/rules.h"
#include "metrics/evaluator.h"

/* @holds is 1, 0 or null. @origin is the check's, or "user". */
struct comparison {
	const struct check *check;
	double value;
	double limit;
	const char *origin;
	struct value holds;
};

/*
 * @holds:       1, 0 or null; it holds only if its parents do
 * @reached:     its parents hold, so that its own formula decided
 * @unconfirmed: a check that it or a parent assumes has no value
 * @cost:        the share of the GPU's capacity at stake, 0 to 1
 */
struct verdict {
	struct value holds;
	bool reached;
	bool unconfirmed;
	double cost;
};

struct judge;

/* Returns NULL after a failure, if a formula or a metric of the rule book is wrong. */
struct judge *judge_new(const struct description *description, const struct settings *settings,
			const struct thresholds *thresholds);
void judge_free(struct judge *judge);

void judge_window(struct judge *judge, const struct window *window);
/* These three are of the window that was judged last. */
const struct comparison *judge_comparison(const struct judge *judge, const struct check *check);
const struct verdict *judge_verdict(const struct judge *judge, const struct rule *rule);
bool judge_holds(const struct judge *judge, const struct rule *rule);

/* Whether the result of @check enters into that of @rule, directly or through other rules. */
bool judge_rests_on(const struct judge *judge, const struct rule *rule, const struct check *check);
/* Whether @rule would hold if the checks had these @results, in the order of the rule book. */
bool judge_would_hold(struct judge *judge, const struct rule *rule, const struct value *results);
/*
 * Whether the last window settled @rule. It did not if the rule has no result, or if it failed only
 * because it takes a check with no value as false.
 */
bool judge_has_settled(struct judge *judge, const struct rule *rule);
/*
 * How far @check's metric is past its limit in @window, however weak the evidence: negative if it
 * falls short, and NaN if it has no value. This is cheap, and leaves the last verdicts as they are.
 */
double judge_margin(struct judge *judge, const struct check *check, const struct window *window);

/* The relation that is true of the two figures: the check's own, or its opposite. */
const char *comparison_relation(const struct comparison *comparison);

#endif
