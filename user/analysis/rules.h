/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rule book is the diagnosis as tables/ gives it. A check compares one metric with a limit. A
 * rule is a formula over checks, and the rules form a tree of symptoms and their causes.
 */
#ifndef ANALYSIS_RULES_H
#define ANALYSIS_RULES_H

#include "metrics/selection.h"

#define MAX_ADVICE 4

/*
 * One comparison. The limit is @limit_metric if there is one, else @limit.
 *
 * @origin: "Arm", or "soctap" for our own guess; NULL with @limit_metric
 */
struct check {
	const char *id;
	const char *metric;
	const char *relation;
	const char *limit_metric;
	double limit;
	const char *origin;
};

/* The fields are explained in tables/rules.txt. All from @parent on are optional. */
struct rule {
	const char *code;
	const char *id;
	const char *when;
	const struct rule *parent;
	bool must_last;
	bool for_frames;
	const char *assumes;
	const char *evidence;
	const char *cost;
	const char *title;
	const char *advice[MAX_ADVICE + 1];
};

struct rule_book {
	size_t nr_checks;
	struct check *checks;
	size_t nr_rules;
	struct rule *rules;
};

const struct rule_book *rule_book(void);
const struct check *check_by_id(const char *id);
const struct rule *rule_by_code(const char *code);
/* The finding that @rule is a cause of, or NULL if it is a symptom itself. */
const struct rule *rule_symptom(const struct rule *rule);
const char *check_unit(const struct check *check);

/*
 * Returns the next check in a rule's evidence, a list such as "a,!b", and moves *@list past it.
 * Returns NULL at the end. A "!" sets *@negated: that check is shown when it does not hold.
 */
const struct check *evidence_next(const char **list, bool *negated);

/* Adds the metrics that the rules rest on. */
void rules_select_metrics(struct selection *selection);

/* The user's limits. It starts zeroed. */
struct thresholds {
	size_t count;
	struct threshold {
		const struct check *check;
		double limit;
	} *items;
};

/* Takes "ID=N". ID names a check, a check's metric, or a rule, which stands for its first limit. */
int thresholds_add(struct thresholds *thresholds, const char *assignment);
void thresholds_free(struct thresholds *thresholds);

#endif
