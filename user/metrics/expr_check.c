// SPDX-License-Identifier: GPL-2.0
/* Runs a condition on units instead of values, to refuse one that cannot mean what it says. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "metrics/expr_program.h"

/* This stands for a unit that has no name, such as that of a product of two metrics. */
#define COMPOUND ""

/*
 * @unit:    NULL for a bare number, which fits anything
 * @written: the user wrote the unit
 */
struct operand {
	const char *unit;
	bool written;
	bool is_truth;
};

static const char *example_in(const char *unit)
{
	static const char *const examples[][2] = {
		{ "B/s", "1.5GB/s" }, { "bytes", "64MiB" },  { "percent", "90%" },
		{ "Hz", "700MHz" },   { "mW", "250mW" },     { "ms", "33ms" },
		{ "°C", "45C" },      { "B/frame", "40MB" }, { "1/s", "3M/s" },
		{ "J", "2.5J" },      { "B", "2GB" },	     { "ms/s", "5ms/s" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		if (!strcmp(examples[i][0], unit))
			return examples[i][1];
	}
	return "2.5 or 3M";
}

/* A number fits if the user wrote no unit, or the unit of @other. "40MB" also fits B and B/frame. */
static int check_fit(struct operand number, struct operand other)
{
	if (!number.written || !other.unit || !strcmp(number.unit, other.unit) ||
	    (!strcmp(number.unit, "bytes") && text_in_list("B,B/frame", other.unit)))
		return 0;
	if (!strcmp(other.unit, COMPOUND) || !strcmp(other.unit, "ratio"))
		return fail_usage("the unit '%s' does not fit a plain number; write it like 0.5",
				  number.unit);
	return fail_usage("the unit '%s' does not fit a value in %s; write it like %s", number.unit,
			  other.unit, example_in(other.unit));
}

static bool is_written_percent(struct operand operand)
{
	return operand.written && !strcmp(operand.unit, "percent");
}

static int scale(enum expr_operation operation, struct operand *left, struct operand right)
{
	if (is_written_percent(*left) || is_written_percent(right))
		return fail_usage("a percentage cannot be a factor; write 0.5 for 50%%");
	if (!right.unit)
		return 0;
	if (!left->unit && operation == MULTIPLY)
		*left = right;
	else
		*left = (struct operand){ .unit = COMPOUND };
	return 0;
}

/* Leaves the result in @left. */
static int combine(enum expr_operation operation, struct operand *left, struct operand right)
{
	if (operation >= AND) {
		if (left->is_truth && right.is_truth)
			return 0;
		return fail_usage("and, or and not take comparisons, like overdraw<2");
	}
	if (left->is_truth || right.is_truth)
		return fail_usage("a comparison is no number; join comparisons with and, or");
	if (operation == MULTIPLY || operation == DIVIDE)
		return scale(operation, left, right);
	if (check_fit(right, *left) || check_fit(*left, right))
		return -1;
	if (operation >= LESS)
		*left = (struct operand){ .is_truth = true };
	else if (!left->unit || (left->written && right.unit))
		*left = right;
	return 0;
}

int expr_check_condition(const struct expr *expr, expr_unit_of *unit_of, void *context)
{
	struct operand stack[STACK_SIZE] = { 0 };
	size_t top = 0;

	for (size_t i = 0; i < expr->nr_steps; i++) {
		const struct expr_step *step = &expr->steps[i];
		struct operand right = stack[top];

		if (step->operation == NAME) {
			stack[++top] = (struct operand){ .unit = unit_of(context, step->index) };
		} else if (step->operation == NUMBER) {
			stack[++top] = (struct operand){ .unit = *step->unit ? step->unit : NULL,
							 .written = *step->unit };
		} else {
			top -= top && step->operation != NOT;
			if (combine(step->operation, &stack[top], right))
				return -1;
		}
	}
	if (!stack[top].is_truth)
		return fail_usage("it compares nothing; write it like gpu_read_bw<3GB/s");
	return 0;
}
