// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/judge.h"
#include "base/alloc.h"
#include "base/error.h"

/* A figure that should equal its limit may miss it by the rounding of a formula. */
#define ROUNDING 1e-12
/* The margin that is granted to a metric that equals the one it is compared with, as a share. */
#define LEAD 0.01

/* @metric and @limit index the values of @evaluator; @limit is -1 for a number. */
struct operands {
	struct evaluator *evaluator;
	int metric;
	int limit;
};

/* @shared are in the judge's evaluator. @alone have one of their own, once a margin is asked for. */
struct bound_check {
	struct comparison comparison;
	struct operands shared, alone;
};

/* @rests_on has a flag for each of the judge's truths. */
struct bound_rule {
	bool *rests_on;
	struct verdict verdict;
	struct expr *when;
	struct expr *cost;
};

/*
 * The rules' formulas read @truths, which has the result of each check and then of each rule.
 * @supposed is the same for results that no window had, and @binding the rule that is being parsed.
 */
struct judge {
	const struct rule_book *book;
	const struct description *description;
	struct settings settings;
	struct evaluator *evaluator;
	struct bound_check *checks;
	struct bound_rule *rules;
	struct value *truths, *supposed;
	struct bound_rule *binding;
};

static size_t nr_truths(const struct rule_book *book)
{
	return book->nr_checks + book->nr_rules;
}

/* Notes that the rule that is being bound rests on @rule, and returns the index of that truth. */
static int rest_on_rule(struct judge *judge, const struct rule *rule)
{
	const size_t index = (size_t)(rule - judge->book->rules);

	for (size_t i = 0; i < nr_truths(judge->book); i++)
		judge->binding->rests_on[i] |= judge->rules[index].rests_on[i];
	judge->binding->rests_on[judge->book->nr_checks + index] = true;
	return (int)(judge->book->nr_checks + index);
}

static int resolve_truth(void *context, const char *name)
{
	struct judge *judge = context;
	const struct check *check = check_by_id(name);
	const struct rule *rule = rule_by_code(name);

	if (!check)
		return rule ? rest_on_rule(judge, rule) : fail("no check %s", name);
	judge->binding->rests_on[check - judge->book->checks] = true;
	return (int)(check - judge->book->checks);
}

static int resolve_metric(void *context, const char *name)
{
	return evaluator_add(((struct judge *)context)->evaluator, name);
}

static int bind_operands(struct operands *operands, struct evaluator *evaluator,
			 const struct check *check)
{
	operands->evaluator = evaluator;
	operands->metric = evaluator_add(evaluator, check->metric);
	operands->limit = check->limit_metric ? evaluator_add(evaluator, check->limit_metric) : -1;
	return operands->metric < 0 || (check->limit_metric && operands->limit < 0) ? -1 : 0;
}

static int bind_check(struct judge *judge, struct bound_check *bound, const struct check *check,
		      const struct thresholds *thresholds)
{
	bound->comparison = (struct comparison){ .check = check,
						 .limit = check->limit,
						 .origin = check->origin };
	for (size_t i = 0; i < thresholds->count; i++) {
		if (thresholds->items[i].check == check) {
			bound->comparison.limit = thresholds->items[i].limit;
			bound->comparison.origin = "user";
		}
	}
	return bind_operands(&bound->shared, judge->evaluator, check);
}

static int bind_all(struct judge *judge, const struct thresholds *thresholds)
{
	const struct rule_book *book = judge->book;

	for (size_t i = 0; i < book->nr_checks; i++) {
		if (bind_check(judge, &judge->checks[i], &book->checks[i], thresholds))
			return -1;
	}
	for (size_t i = 0; i < book->nr_rules; i++) {
		const struct rule *rule = &book->rules[i];

		judge->binding = &judge->rules[i];
		if (rule->parent)
			rest_on_rule(judge, rule->parent);
		judge->rules[i].when = expr_parse(rule->when, resolve_truth, judge);
		judge->rules[i].cost = expr_parse(rule->cost ? rule->cost : "1", resolve_metric,
						  judge);
		if (!judge->rules[i].when || !judge->rules[i].cost)
			return fail_within("rule %s: ", rule->code);
	}
	return 0;
}

struct judge *judge_new(const struct description *description, const struct settings *settings,
			const struct thresholds *thresholds)
{
	const struct rule_book *book = rule_book();
	struct judge *judge = xcalloc(1, sizeof(*judge));

	*judge = (struct judge){
		.book = book,
		.description = description,
		.settings = *settings,
		.evaluator = evaluator_new(description, settings),
		.checks = xcalloc(book->nr_checks, sizeof(*judge->checks)),
		.rules = xcalloc(book->nr_rules, sizeof(*judge->rules)),
		.truths = xcalloc(nr_truths(book), sizeof(*judge->truths)),
		.supposed = xcalloc(nr_truths(book), sizeof(*judge->supposed)),
	};
	for (size_t i = 0; i < book->nr_rules; i++)
		judge->rules[i].rests_on = xcalloc(nr_truths(book), sizeof(bool));
	if (!bind_all(judge, thresholds))
		return judge;
	judge_free(judge);
	return NULL;
}

void judge_free(struct judge *judge)
{
	if (!judge)
		return;
	for (size_t i = 0; i < judge->book->nr_rules; i++) {
		expr_free(judge->rules[i].when);
		expr_free(judge->rules[i].cost);
		free(judge->rules[i].rests_on);
	}
	for (size_t i = 0; i < judge->book->nr_checks; i++)
		evaluator_free(judge->checks[i].alone.evaluator);
	evaluator_free(judge->evaluator);
	free(judge->checks);
	free(judge->rules);
	free(judge->truths);
	free(judge->supposed);
	free(judge);
}

static bool relation_holds(const char *relation, double value, double limit)
{
	if (fabs(value - limit) <= fabs(limit) * ROUNDING)
		return relation[1] == '=';
	return (relation[0] == '<') == (value < limit);
}

const char *comparison_relation(const struct comparison *comparison)
{
	const char *relation = comparison->check->relation;

	if (comparison->holds.number)
		return relation;
	if (relation[0] == '<')
		return relation[1] == '=' ? ">" : ">=";
	return relation[1] == '=' ? "<" : "<=";
}

static struct value compare(struct bound_check *bound, const struct value *metrics)
{
	struct comparison *comparison = &bound->comparison;
	struct value value = metrics[bound->shared.metric];
	struct value limit = bound->shared.limit < 0 ? (struct value){ comparison->limit, NULL } :
						       metrics[bound->shared.limit];

	comparison->value = value.number;
	comparison->limit = limit.number;
	if (is_null(value) || is_null(limit))
		comparison->holds = is_null(value) ? value : limit;
	else
		comparison->holds = (struct value){ relation_holds(comparison->check->relation,
								   value.number, limit.number),
						    NULL };
	return comparison->holds;
}

static struct value decide(struct judge *judge, size_t index, const struct value *metrics)
{
	static const struct verdict root = { .holds.number = 1, .cost = 1 };
	const struct rule *rule = &judge->book->rules[index];
	const struct verdict *parent = rule->parent ? judge_verdict(judge, rule->parent) : &root;
	struct bound_rule *bound = &judge->rules[index];
	struct value share = expr_evaluate(bound->cost, metrics);
	struct verdict *verdict = &bound->verdict;

	verdict->reached = parent->holds.number == 1;
	verdict->holds = verdict->reached ? expr_evaluate(bound->when, judge->truths) :
					    parent->holds;
	verdict->unconfirmed =
		parent->unconfirmed ||
		(rule->assumes &&
		 is_null(judge_comparison(judge, check_by_id(rule->assumes))->holds));
	verdict->cost = parent->cost * (is_null(share) ? 0 : MIN(MAX(share.number, 0), 1));
	return verdict->holds;
}

void judge_window(struct judge *judge, const struct window *window)
{
	const struct value *metrics = evaluator_run_for(judge->evaluator, window, FOR_WINDOW);
	const struct rule_book *book = judge->book;

	for (size_t i = 0; i < book->nr_checks; i++)
		judge->truths[i] = compare(&judge->checks[i], metrics);
	for (size_t i = 0; i < book->nr_rules; i++)
		judge->truths[book->nr_checks + i] = decide(judge, i, metrics);
}

const struct comparison *judge_comparison(const struct judge *judge, const struct check *check)
{
	return &judge->checks[check - judge->book->checks].comparison;
}

const struct verdict *judge_verdict(const struct judge *judge, const struct rule *rule)
{
	return &judge->rules[rule - judge->book->rules].verdict;
}

bool judge_holds(const struct judge *judge, const struct rule *rule)
{
	return judge_verdict(judge, rule)->holds.number == 1;
}

bool judge_rests_on(const struct judge *judge, const struct rule *rule, const struct check *check)
{
	return judge->rules[rule - judge->book->rules].rests_on[check - judge->book->checks];
}

/* Works out @rule from the checks' results in @judge->supposed. A rule comes after all it uses. */
static bool holds_as_supposed(struct judge *judge, const struct rule *rule)
{
	const struct rule_book *book = judge->book;
	const size_t last = (size_t)(rule - book->rules);
	struct value *holds = judge->supposed + book->nr_checks;

	for (size_t i = 0; i <= last; i++) {
		const struct rule *parent = book->rules[i].parent;

		if (i < last && !judge->rules[last].rests_on[book->nr_checks + i])
			continue;
		if (parent && holds[parent - book->rules].number != 1)
			holds[i] = holds[parent - book->rules];
		else
			holds[i] = expr_evaluate(judge->rules[i].when, judge->supposed);
	}
	return holds[last].number == 1;
}

bool judge_would_hold(struct judge *judge, const struct rule *rule, const struct value *results)
{
	memcpy(judge->supposed, results, judge->book->nr_checks * sizeof(*results));
	return holds_as_supposed(judge, rule);
}

bool judge_has_settled(struct judge *judge, const struct rule *rule)
{
	const struct verdict *verdict = judge_verdict(judge, rule);

	if (!verdict->reached || is_null(verdict->holds))
		return false;
	if (verdict->holds.number == 1)
		return true;
	for (size_t i = 0; i < judge->book->nr_checks; i++)
		judge->supposed[i] = is_null(judge->truths[i]) ? (struct value){ 1, NULL } :
								 judge->truths[i];
	return !holds_as_supposed(judge, rule);
}

double judge_margin(struct judge *judge, const struct check *check, const struct window *window)
{
	struct bound_check *bound = &judge->checks[check - judge->book->checks];
	struct operands *alone = &bound->alone;
	const struct value *metrics;
	double excess;

	if (!alone->evaluator)
		bind_operands(alone, evaluator_new(judge->description, &judge->settings), check);
	metrics = evaluator_run(alone->evaluator, window);
	excess = metrics[alone->metric].number -
		 (alone->limit < 0 ? bound->comparison.limit : metrics[alone->limit].number);
	/* A metric that leads is exactly at its limit, so equality must count as holding. */
	if (alone->limit >= 0 && check->relation[1] == '=')
		excess += (check->relation[0] == '<' ? -1 : 1) * LEAD *
			  metrics[alone->limit].number;
	return check->relation[0] == '<' ? -excess : excess;
}
