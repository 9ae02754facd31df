// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/crossing.h"
#include "analysis/turns.h"
#include "base/alloc.h"

/* A crossing is looked for only when a rule needs it. Until @is_found, it is the check's last one. */
struct check_state {
	struct value was, is;
	bool is_found;
	struct crossing crossing;
};

/* @results is room for the result of each check at one moment. */
struct turns {
	struct judge *judge;
	struct crossing_finder *finder;
	const struct sliced_window *before, *after;
	struct check_state *checks;
	struct value *results;
};

struct turns *turns_new(const struct description *description, struct judge *judge)
{
	struct turns *turns = xcalloc(1, sizeof(*turns));

	turns->judge = judge;
	turns->finder = crossing_finder_new(description, judge);
	turns->checks = xcalloc(rule_book()->nr_checks, sizeof(*turns->checks));
	turns->results = xcalloc(rule_book()->nr_checks, sizeof(*turns->results));
	return turns;
}

void turns_free(struct turns *turns)
{
	if (!turns)
		return;
	crossing_finder_free(turns->finder);
	free(turns->checks);
	free(turns->results);
	free(turns);
}

void turns_advance(struct turns *turns, const struct sliced_window *before,
		   const struct sliced_window *after, bool is_counted)
{
	const struct rule_book *book = rule_book();

	turns->before = before;
	turns->after = after;
	for (size_t i = 0; i < book->nr_checks; i++) {
		struct check_state *state = &turns->checks[i];

		state->was = state->is;
		state->is = is_counted ? judge_comparison(turns->judge, &book->checks[i])->holds :
					 null_value("it was not counted");
		state->is_found = false;
	}
}

static bool has_changed(const struct check_state *state)
{
	return is_null(state->was) ? !is_null(state->is) : state->was.number != state->is.number;
}

static bool matters(const struct turns *turns, const struct rule *rule, size_t check)
{
	return has_changed(&turns->checks[check]) &&
	       judge_rests_on(turns->judge, rule, &rule_book()->checks[check]);
}

static void find_crossings(struct turns *turns, const struct rule *rule)
{
	for (size_t i = 0; i < rule_book()->nr_checks; i++) {
		struct check_state *state = &turns->checks[i];
		const struct change_of_check change = {
			.check = &rule_book()->checks[i],
			.before = turns->before,
			.after = turns->after,
			.was = state->was,
			.is = state->is,
			.not_before_ns = state->crossing.early_ns,
		};

		if (state->is_found || !matters(turns, rule, i))
			continue;
		state->crossing = crossing_find(turns->finder, &change);
		state->is_found = true;
	}
}

/* A slice that has both sides is left out of the stretch, since it would dilute the evidence. */
static uint64_t crossing_ns(const struct check_state *state, bool for_start)
{
	return for_start ? state->crossing.late_ns : state->crossing.early_ns;
}

/* Whether @rule holds just outside a stretch that would start, or else end, at @ns. */
static bool holds_outside(struct turns *turns, const struct rule *rule, uint64_t ns, bool for_start)
{
	for (size_t i = 0; i < rule_book()->nr_checks; i++) {
		const struct check_state *state = &turns->checks[i];
		const uint64_t at_ns = crossing_ns(state, for_start);

		turns->results[i] = at_ns < ns || (at_ns == ns && !for_start) ? state->is :
										state->was;
	}
	return judge_would_hold(turns->judge, rule, turns->results);
}

/* The innermost crossing beyond which the rule does not hold. */
static uint64_t turn_ns(struct turns *turns, const struct rule *rule, bool for_start)
{
	uint64_t best_ns = turns->after->sum.start_ns;
	bool is_found = false;

	find_crossings(turns, rule);
	for (size_t i = 0; i < rule_book()->nr_checks; i++) {
		const uint64_t ns = crossing_ns(&turns->checks[i], for_start);

		if (!matters(turns, rule, i) || (is_found && (ns > best_ns) != for_start) ||
		    holds_outside(turns, rule, ns, for_start))
			continue;
		best_ns = ns;
		is_found = true;
	}
	return best_ns;
}

uint64_t turns_start_ns(struct turns *turns, const struct rule *rule)
{
	return turn_ns(turns, rule, true);
}

uint64_t turns_end_ns(struct turns *turns, const struct rule *rule)
{
	return turn_ns(turns, rule, false);
}
